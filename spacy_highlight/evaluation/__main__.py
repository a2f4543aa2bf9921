"""Measure a highlighter beside lead and the peers. Prints the tables of the model card."""

import random
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..pipeline.highlighter import SubsentenceHighlighter
from ..training.records import Record, read_split
from ..training.treebank import read_treebank
from .answers import answer_rates
from .baselines import BASELINES
from .faithfulness import check_governors, is_gold_clause
from .rouge import highlighted_text, rouge
from .segments import score_segments
from .sets import BUDGETS, SHUFFLED, bootstrap_interval, read_set


@dataclass
class Report:
    nlp: Language
    pipe: SubsentenceHighlighter
    data: Path
    split: str
    cache: Path

    def summaries(self, name: str, *, peers: bool) -> list[list[Doc]]:
        """Print one row of the ROUGE table. RETURNS: The highlighted Docs of each record."""
        records, budget = read_set(self.data, name, self.split), BUDGETS[name]
        clusters = [[self.nlp.make_doc(text) for text in r["documents"]] for r in records]
        outputs = [highlighted_text(self.pipe.highlight(c, max_words=budget)) for c in clusters]
        rows = {b: self._baseline(b, name, records) for b in BASELINES if peers or b == "lead"}
        scores = {
            system: [rouge(text, r["references"]) for text, r in zip(texts, records, strict=True)]
            for system, texts in {**rows, "ours": outputs}.items()
        }
        cells: dict[str, list[str]] = {system: [] for system in [*BASELINES, "ours", "gain"]}
        for measure in ("rouge1", "rouge2"):
            values = {system: [100 * s[measure] for s in found] for system, found in scores.items()}
            for system, found in values.items():
                cells[system].append(f"{fmean(found):.2f}")
            best = max((values[baseline] for baseline in rows), key=fmean)
            gains = [ours - theirs for ours, theirs in zip(values["ours"], best, strict=True)]
            low, high = bootstrap_interval(gains)
            cells["gain"].append(f"{fmean(gains):+.2f} ± {(high - low) / 2:.2f}")
        print(
            f"| {name} | {budget} |",
            " | ".join(" / ".join(c) for c in cells.values()),
            "|",
            flush=True,
        )
        return clusters

    def _baseline(self, baseline: str, name: str, records: list[Record]) -> list[str]:
        path = self.cache / f"{name}-{self.split}-{baseline}.json"
        texts = [record["documents"] for record in records]
        saved: dict = dict(srsly.read_json(path)) if path.exists() else {}  # type: ignore[arg-type]
        if saved.get("texts") != texts:
            saved = {
                "texts": texts,
                "outputs": [BASELINES[baseline](t, BUDGETS[name]) for t in texts],
            }
            self.cache.mkdir(parents=True, exist_ok=True)
            srsly.write_json(path, saved)
        return saved["outputs"]

    def cuts(self, docs: list[Doc]) -> list[tuple[str, str]]:
        """Each highlight that is shorter than its sentence, after that sentence."""
        pairs = []
        for doc, analysis in zip(docs, self.pipe.predict(docs), strict=True):
            words = analysis.words
            rows = {bounds: row for row, bounds in enumerate(map(tuple, analysis.tokens.tolist()))}
            homes, is_cut = words.in_doc(analysis.homes), analysis.is_cut
            for span in doc.spans["highlights"]:
                if is_cut[row := rows[span.start, span.end]]:
                    pairs.append((doc[slice(*homes[row])].text, span.text))
        return pairs

    def boundaries(self) -> None:
        gold = read_treebank(self.data / "gum", self.split, self.nlp.vocab)
        docs = list(self.nlp.pipe(doc.text for doc in gold))
        scores = score_segments(map(Example, docs, gold), read=self.pipe.read)
        _row("GUM, F1 of sentence starts", f"{scores['sentence_starts_f']:.1%}")
        _row("GUM, F1 of EDU starts", f"{scores['edu_starts_f']:.1%}")
        for label, max_words in (("60 words", 60), ("the default budget", None)):
            complete = [
                is_gold_clause(span, trees)
                for doc, trees in zip(docs, gold, strict=True)
                for span in self.pipe.highlight(doc, max_words=max_words).spans["highlights"]
            ]
            _row(f"GUM, highlights that are complete clauses at {label}", _share(complete))

    def governors(self, suite: Path) -> None:
        result = check_governors(self.nlp, suite)
        _row(
            f"{suite.stem}, segments that lose their governor",
            f"{len(result.lost)} in {result.n_keep} sentences",
        )
        _row(
            f"{suite.stem}, sentences cut as they should be",
            f"{result.n_cut - len(result.uncut)} of {result.n_cut}",
        )


def _reach(docs: list[Doc], n_parts: int = 10) -> list[bool]:
    """Whether each tenth of each Doc has a highlight."""
    marked = [{s.start * n_parts // len(doc) for s in doc.spans["highlights"]} for doc in docs]
    return [part in found for found in marked for part in range(n_parts)]


def _share(verdicts: list[bool]) -> str:
    return f"{fmean(verdicts):.1%} of {len(verdicts)}"


def _row(measure: str, value: str) -> None:
    print(f"| {measure} | {value} |", flush=True)


def main(
    data: Path,
    model: Path | None = None,
    split: str = "test",
    peers: bool = True,
    entailment_checks: int = 400,
    suites: Path = Path("corpus"),
    cache: Path = Path("training/baselines"),
) -> None:
    """DATA holds cnndm/, scisumm/ and gum/, and may hold multinews/ and xquad/."""
    nlp = spacy.load(model) if model else spacy.blank("en")
    pipe = (
        nlp.get_pipe("subsentence_highlighter")
        if model
        else nlp.add_pipe("subsentence_highlighter")
    )
    assert isinstance(pipe, SubsentenceHighlighter)
    report = Report(nlp, pipe, data, split, cache)
    print("| set | words |", " | ".join(BASELINES), "| this model | over the best of them |")
    print("| --- " * (len(BASELINES) + 4) + "|")
    docs = {
        name: [doc for cluster in report.summaries(name, peers=peers) for doc in cluster]
        for name in BUDGETS
        if name == SHUFFLED or (data / name).exists()
    }
    print("\n| measure | result |\n| --- | --- |")
    cuts = {name: report.cuts(docs[name]) for name in ("cnndm", "scisumm", "gum")}
    n_highlights = sum(len(doc.spans["highlights"]) for doc in docs["cnndm"])
    _row(
        "cnndm, highlights shorter than their sentence",
        f"{len(cuts['cnndm']) / n_highlights:.1%} of {n_highlights}",
    )
    report.boundaries()
    report.governors(suites / f"governors-{split}.txt")
    papers = [pipe.highlight(doc, ratio=0.2) for doc in docs["scisumm"]]
    _row(
        "scisumm, tenths of a paper with a highlight at the default budget", _share(_reach(papers))
    )
    if (data / "xquad").exists():
        rates = answer_rates(nlp, read_split(data / "xquad", "dev", needs="questions"))
        for name, rate in rates.items():
            _row(f"xquad, answer within 40 words: {name}", f"{rate:.1%}")
    if entailment_checks:
        from .entailment import entails

        pairs = [pair for found in cuts.values() for pair in found]
        sample = random.Random(0).sample(pairs, min(entailment_checks, len(pairs)))
        _row(
            "sub-sentence highlights that their sentence entails", _share(entails(sample).tolist())
        )


if __name__ == "__main__":
    typer.run(main)
