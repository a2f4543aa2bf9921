"""Time one job in a process of its own, so that its peak memory is its own."""

import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple, TypeVar

Job = Callable[[], Any]
T = TypeVar("T")


class Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def in_fresh_process(function: Callable[..., T], *args: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *args).result()


def measure(prepare: Callable[..., Job], *args: Any) -> Cost:
    """prepare: Loads and warms what the job needs, which is not timed."""
    job = prepare(*args)
    cpu, wall = _cpu_seconds(), time.perf_counter()
    job()
    return Cost(_cpu_seconds() - cpu, time.perf_counter() - wall, peak_megabytes())


def peak_megabytes() -> float:
    owners = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(owner).ru_maxrss for owner in owners)
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
