"""Finds or starts the Ray to run on."""

import logging
import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any
from unittest import mock

import ray
from ray._private.authentication.authentication_token_setup import ensure_token_if_auth_enabled


@contextmanager
def local_ray(n_cpus: int | None = None) -> Iterator[None]:
    """Run a Ray that listens only on loopback, has no dashboard and calls no other host."""
    ensure_token_if_auth_enabled()
    home = Path.home()
    variables = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # Despite its name, this keeps Ray on loopback on every system.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        # Ray would look for these two in the home folder, which is swapped below.
        "RAY_AUTH_TOKEN_PATH": os.environ.get("RAY_AUTH_TOKEN_PATH", f"{home}/.ray/auth_token"),
        "PYTHONUSERBASE": site.getuserbase(),
    }
    with (
        mock.patch.dict(os.environ, variables),
        # This process read the loopback variable when it imported Ray.
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        tempfile.TemporaryDirectory() as daemon_home,
    ):
        # Even with reporting off, Ray's daemons ask the cloud metadata services where they
        # run, unless their home folder has this file. All else uses the real home folder.
        Path(daemon_home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ["HOME"] = daemon_home
        try:
            ray.init(
                address="local",
                num_cpus=n_cpus,
                include_dashboard=False,
                logging_level=logging.WARNING,
                log_to_driver=False,
                runtime_env={"env_vars": {"HOME": str(home)}},
            )
            os.environ["HOME"] = str(home)
            yield
        finally:
            ray.shutdown()


def connect() -> AbstractContextManager[Any]:
    """Use the Ray that this process has joined, or that RAY_ADDRESS names, or a local one."""
    if ray.is_initialized():
        return nullcontext()
    return ray.init() if os.environ.get("RAY_ADDRESS") else local_ray()
