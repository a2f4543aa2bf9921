"""Spreads a corpus over workers, and collects their rows."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import ray.data

from ..files import FORMATS, Document, DocumentHighlighter, SettingsError, find_files
from ..files.document import check_size
from ..files.language import check_english
from ..pages.output import open_output
from .cluster import connect
from .formats import PARQUET, Corpus, JsonlCorpus, ParquetCorpus

# About a second of work: Ray's overhead is small beside it, and little is lost with a worker.
_BLOCK_BYTES = 64 * 1024

PathLike = str | os.PathLike[str]


class Counts(NamedTuple):
    """n_records includes the n_errors records that gave an error row."""

    n_records: int
    n_errors: int


def highlight_corpus(
    source: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    max_words: int | None = None,
    max_highlights: int | None = None,
    ratio: float | None = None,
    query: str | None = None,
    model: str | None = None,
    text_field: str = "text",
    encoding: str = "utf-8",
    any_language: bool = False,
    n_workers: int | None = None,
    use_gpu: bool = False,
    on_progress: Callable[[Counts], None] | None = None,
) -> Counts:
    """Write one row for each record, in order and in the input's format.

    It runs on the Ray that this process has joined, or else on the one that RAY_ADDRESS names,
    or else on a local_ray() of its own.

    source: JSONL or Parquet files, or folders of them, at paths that every node can read.
    output: The file to write. It appears only once it is complete.
    n_workers: By default their number grows with the work, up to one for each CPU.
    use_gpu: Give each worker a GPU.
    """
    sources = [source] if isinstance(source, str | os.PathLike) else source
    suffixes = (*FORMATS["jsonl"], PARQUET)
    paths = [path for name in sources for path in find_files(os.fspath(name), suffixes)]
    corpus = _open_corpus(paths, os.fspath(output), text_field, encoding)
    highlighter = DocumentHighlighter(
        model=os.path.abspath(model) if model and os.path.exists(model) else model,
        gpu_id=0 if use_gpu else None,
        max_words=max_words,
        max_highlights=max_highlights,
        ratio=ratio,
        query=query,
    )
    counts = Counts(0, 0)
    with open_output(os.fspath(output), inputs=paths) as stream:
        # A wrong setting should fail here, once, and not in every worker.
        replace(highlighter, gpu_id=None).load()
        with connect():
            # Ray would wait for ever for a resource that no node has.
            if use_gpu and not ray.cluster_resources().get("GPU"):
                raise SettingsError("Ray has no GPU; run on CPUs, without --gpu-id or use_gpu")
            dataset = _read(corpus, paths).map_batches(
                _Worker,
                fn_constructor_args=(corpus, highlighter, any_language),
                batch_format="pyarrow",
                compute=ray.data.ActorPoolStrategy(size=n_workers),
                num_cpus=1,
                num_gpus=int(use_gpu),
            )
            tables = dataset.iter_batches(batch_size=None, batch_format="pyarrow")
            for table in corpus.write(tables, stream):
                n_errors = len(table) - table["error"].null_count
                counts = Counts(counts.n_records + len(table), counts.n_errors + n_errors)
                if on_progress:
                    on_progress(counts)
    return counts


def _open_corpus(paths: list[str], output: str, text_field: str, encoding: str) -> Corpus:
    is_parquet = {path.lower().endswith(PARQUET) for path in paths}
    if len(is_parquet) != 1:
        raise SettingsError("a corpus is JSONL files or Parquet files, not both and not none")
    if output.lower().endswith(PARQUET) not in is_parquet:
        raise SettingsError(f"the output must end in {PARQUET} if, and only if, the input does")
    if True in is_parquet:
        return ParquetCorpus(paths, text_field)
    return JsonlCorpus(paths, text_field, encoding)


def _read(corpus: Corpus, paths: list[str]) -> ray.data.Dataset:
    def read_files(batch: pa.Table) -> Iterator[pa.Table]:
        for file in batch.to_pylist():
            yield from corpus.read(**file)

    files = [{"name": path, "path": os.path.abspath(path)} for path in paths]
    dataset = ray.data.from_items(files, override_num_blocks=len(files))
    dataset.context.execution_options.preserve_order = True
    dataset.context.target_max_block_size = _BLOCK_BYTES
    dataset.context.enable_progress_bars = False
    # Reading reserves no CPU: that leaves them all to the workers, and keeps Ray from fusing
    # the two steps, which would give a whole file to one worker.
    return dataset.map_batches(read_files, batch_format="pyarrow", num_cpus=0)


class _Worker:
    """Ray makes one of these for each worker process, so each loads the model once."""

    def __init__(
        self, corpus: Corpus, highlighter: DocumentHighlighter, any_language: bool
    ) -> None:
        self.corpus = corpus
        self.highlighter = highlighter
        self.any_language = any_language

    def __call__(self, table: pa.Table) -> pa.Table:
        return self.corpus.add_results(table, self._highlight)

    def _highlight(self, document: Document) -> None:
        check_size(len(document.text))
        if not self.any_language:
            check_english(document.text)
        self.highlighter([document])
