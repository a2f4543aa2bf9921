"""Write the page that compares the papers' systems, the baselines and the shipped model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer

from ..evaluation.baselines import BASELINES
from .corpus import read_first
from .runs import Run, Runs
from .systems import (
    CHO,
    CHO_LANGUAGE_MODELS,
    LIU_AND_CHEN,
    PUBLISHED_ON_CLUSTERS,
    PUBLISHED_ON_NEWS,
    System,
)
from .tables import Row, claim_cells, rouge_table, table

_INTRODUCTION = """\
# Results of the papers' systems

`spacy project run results` writes this page; [papers.md](papers.md) describes the systems.

Figures are ROUGE F1 on the test split, with the 95% bootstrap interval over records. Every row of a
table has the same records and budget. The baselines are cut at the budget, in mid-sentence; the
others mark whole segments and stay under it, so see the `words` column. The `run` column gives each
system's encoder and training data. Each was trained once, so the intervals leave out the variance
of training. The published figures come from other test sets and full-size training: compare their
order, not their values.

A claim **holds** if the intervals of both paired gains are above zero, is **reversed** if one is
below zero, and is **not shown** otherwise."""
_CLAIM_COLUMNS = ["ROUGE-1 gain", "ROUGE-2 gain", "claim"]
_NOT_TRAINED = "not run"

Trained = dict[System, Run | None]


def news_section(runs: Runs, name: str) -> Iterator[str]:
    trained = {system: runs.trained(system) for system in LIU_AND_CHEN}
    oracles = {system.segments: run for system, run in trained.items() if run}
    rows = _common_rows(runs, PUBLISHED_ON_NEWS)
    rows += [_row(system, run, "topk", system.published) for system, run in trained.items()]
    rows += [
        Row(f"greedy oracle, {level}", run["oracle"], PUBLISHED_ON_NEWS[level])
        for level, run in oracles.items()
    ]
    published = "Liu and Chen, full CNN/DM, no word limit"
    yield f"## Single documents: {len(runs.records)} of {name}, {runs.max_words} words"
    yield rouge_table(rows, runs.records, published)
    yield "### The paper's budget: 3 sentences or 4 segments"
    rows = [_row(system, run, "count", system.published) for system, run in trained.items()]
    yield rouge_table(rows, runs.records, published)

    claims = []
    at_budget = f"{runs.max_words} words"
    for sentence, discourse in zip(LIU_AND_CHEN[::2], LIU_AND_CHEN[1::2], strict=True):
        if (worse := trained[sentence]) and (better := trained[discourse]):
            for way, budget in (("topk", at_budget), ("count", "4 segments, 3 sentences")):
                cells = claim_cells(better[way], worse[way], runs.records)
                claims.append([sentence.label, budget, *cells])
    if len(oracles) == 2:
        finer, coarser = (oracles[level]["oracle"] for level in ("discourse", "sentences"))
        claims.append(["oracle", at_budget, *claim_cells(finer, coarser, runs.records)])
    yield "### Does discourse level beat sentence level?"
    yield table(["selector", "budget", *_CLAIM_COLUMNS], claims)
    lengths = runs.unit_lengths()
    yield (
        f"A discourse unit has {lengths['before']:.1f} tokens before the merge rules and "
        f"{lengths['after']:.1f} after them. The paper has 7.5 and 14."
    )


def clusters_section(runs: Runs, name: str, systems: list[System]) -> Iterator[str]:
    cho = {system: runs.trained(system) for system in systems}
    liu_and_chen = {system: runs.trained(system) for system in LIU_AND_CHEN}
    rows = _common_rows(runs, PUBLISHED_ON_CLUSTERS)
    rows += [_row(system, run, "topk") for system, run in liu_and_chen.items()]
    rows += [_row(system, run, "dpp", system.published) for system, run in cho.items()]
    rows += [Row(f"two-step oracle, {s.segments}", r["oracle"]) for s, r in cho.items() if r]
    yield f"## Clusters: {len(runs.records)} of {name}, {runs.max_words} words"
    yield rouge_table(rows, runs.records, "Cho et al., DUC-04")
    yield "### Does the DPP beat top-k?"
    yield "Each system's own scores, selected in both ways."
    claims = [
        [
            system.name,
            f"{run['segments_per_record']:.0f}",
            f"{run['words_per_segment']:.1f}",
            *claim_cells(run["dpp"], run["topk"], runs.records),
        ]
        for system, run in (cho | liu_and_chen).items()
        if run
    ]
    yield table(["system", "segments per cluster", "words per segment", *_CLAIM_COLUMNS], claims)


def pyramid_section(folder: Path) -> Iterator[str]:
    if (path := folder / "pyramid" / "meta.json").exists():
        meta: Any = srsly.read_json(path)
        yield "## The inverted-pyramid classifier"
        yield (
            f"{meta['n_layers']} layers of {Path(meta['name']).name}, trained on {meta['n_pairs']} "
            f"pairs, label {meta['accuracy']:.1%} of {meta['n_test_pairs']} balanced test pairs "
            "correctly. The paper has 96%, with BERT-base and all of CNN/DM."
        )


def _common_rows(runs: Runs, published: dict[str, str]) -> list[Row]:
    rows = [Row(name, runs.baseline(name), published.get(name, "")) for name in BASELINES]
    return [*rows, Row("**shipped model**", runs.shipped())]


def _row(system: System, run: Run | None, way: str, published: str = "") -> Row:
    label = f"{system.label}, {system.segments}"
    return Row(label, run[way] if run else None, published, run["note"] if run else _NOT_TRAINED)


def main(
    news: Path,
    clusters: Path,
    systems: Path = Path("training/papers"),
    output: Path = Path("docs/results.md"),
    n_news: int = 0,
    n_clusters: int = 0,
    n_lm_clusters: int = 0,
    redo: Annotated[list[str] | None, typer.Option()] = None,
) -> None:
    """NEWS and CLUSTERS are corpus folders. Each --n-* takes the first test records; 0 takes all.

    --n-lm-clusters puts the slow language-model segmenters in a second, smaller table.
    --redo runs a row again although its weights are unchanged; "shipped" is the shipped model.
    """

    def runs(folder: Path, limit: int, max_words: int) -> Runs:
        return Runs(read_first(folder, "test", limit), max_words, systems, redo or [])

    parts = [_INTRODUCTION, *news_section(runs(news, n_news, 60), news.name)]
    if n_lm_clusters:
        parts += clusters_section(runs(clusters, n_clusters, 100), clusters.name, CHO)
    every_system = CHO + CHO_LANGUAGE_MODELS
    last = runs(clusters, n_lm_clusters or n_clusters, 100)
    parts += [*clusters_section(last, clusters.name, every_system), *pyramid_section(systems)]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
