"""Run systems on a test set. What each one marks is kept on disk until it is retrained."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import spacy
import srsly
from spacy.language import Language

from ..evaluation.baselines import BASELINES
from ..evaluation.rouge import highlighted_text
from ..models.network import WEIGHTS
from ..segmenters.merged_edu import MergedEduSegmenter
from ..training.clusters import split_cluster
from ..training.records import Record
from .corpus import PIPE, OracleCorpus, digest, highlighter_of
from .systems import N_SELECTED, System

Run = dict[str, Any]  # a list of summaries under each way to select, and facts about the system


@dataclass
class Runs:
    """folder: Holds the trained systems. redo: The names to run again in any case."""

    records: list[Record]
    max_words: int
    folder: Path
    redo: list[str]

    def baseline(self, name: str) -> list[str]:
        def run() -> Run:
            return {
                "texts": [BASELINES[name](r["documents"], self.max_words) for r in self.records]
            }

        return self._cached(name, [], run)["texts"]

    def shipped(self) -> list[str]:
        def run() -> Run:
            nlp = _load_shipped()
            clusters = ([nlp.make_doc(text) for text in r["documents"]] for r in self.records)
            marked = (highlighter_of(nlp).highlight(c, max_words=self.max_words) for c in clusters)
            return {"texts": list(map(highlighted_text, marked))}

        return self._cached("shipped", sorted(WEIGHTS.iterdir()), run)["texts"]

    def trained(self, system: System) -> Run | None:
        """None if the system has not been trained."""
        path = self.folder / system.name / "model-best"
        if not path.exists():
            return None
        return self._cached(system.name, [path / "meta.json"], lambda: self._run(system, path))

    def unit_lengths(self) -> Run:
        """Tokens in a discourse unit, before and after the merge rules."""

        def run() -> Run:
            nlp = _load_shipped()
            n_tokens = n_units = n_merged = 0
            for doc in (nlp.make_doc(text) for r in self.records for text in r["documents"]):
                reading = highlighter_of(nlp).read(doc)
                n_tokens += len(reading.words)
                n_units += int(reading.edu_starts.sum())
                n_merged += len(MergedEduSegmenter()(doc, reading))
            return {"before": n_tokens / n_units, "after": n_tokens / n_merged}

        return self._cached("unit-lengths", [], run)

    def _run(self, system: System, path: Path) -> Run:
        nlp = spacy.load(path)
        pipe, config = highlighter_of(nlp), nlp.config.interpolate()
        corpus = OracleCorpus(
            None, "test", config["corpora"]["train"]["oracle"], cache=self.folder / "labelled"
        )
        texts: dict[str, list[str]] = {"oracle": [], "dpp": [], "topk": [], "count": []}
        lengths = []
        for record in self.records:
            docs = [
                doc for doc in split_cluster(corpus.label(nlp, record)) if doc.spans["segments"]
            ]
            lengths += [len(span.text.split()) for doc in docs for span in doc.spans["segments"]]
            texts["oracle"].append(highlighted_text(docs))
            for pipe.selection in ("dpp", "topk"):
                pipe.highlight(docs, max_words=self.max_words)
                texts[pipe.selection].append(highlighted_text(docs))
            pipe.highlight(docs, max_highlights=N_SELECTED.get(system.segments))
            texts["count"].append(highlighted_text(docs))
        return texts | {
            "note": _describe(config),
            "segments_per_record": len(lengths) / len(self.records),
            "words_per_segment": fmean(lengths or [0]),
        }

    def _cached(self, name: str, sources: list[Path], run: Callable[[], Run]) -> Run:
        path = self.folder / "runs" / f"{name}-{digest([self.records, self.max_words])}.json"
        stamp = [source.stat().st_mtime_ns for source in sources]
        saved: Any = srsly.read_json(path) if path.exists() and name not in self.redo else {}
        if saved.get("stamp") != stamp:
            print(f"Running {name} on {len(self.records)} records.", flush=True)
            saved = run() | {"stamp": stamp}
            path.parent.mkdir(parents=True, exist_ok=True)
            srsly.write_json(path, saved)
        return saved


def _load_shipped() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe(PIPE)
    return nlp


def _describe(config: dict[str, Any]) -> str:
    """The encoder and the amount of training, which is where a run departs from its paper."""
    model, train = config["components"][PIPE]["model"], config["corpora"]["train"]
    if "classifier" in model:
        model = srsly.read_json(Path(model["classifier"], "meta.json"))
    if "vectors" in model:
        encoder = f"{Path(model['vectors']).name} vectors"
    else:
        encoder = f"{model['n_layers'] or 'all'} layers of {Path(model['name']).name}"
    records = f"{train['limit'] or 'all'} {Path(train['folder']).name} records"
    return f"{encoder}; {records}, {config['training']['max_steps']} steps"
