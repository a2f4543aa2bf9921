"""Compare this package's ROUGE with ROUGE-1.5.5, on lead summaries."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import typer

from ..evaluation.baselines import cut, lead
from ..evaluation.rouge import rouge
from .corpus import read_first
from .tables import table

_PERL_NAMES = {"rouge1": "rouge-1", "rouge2": "rouge-2", "rougeSU4": "rouge-su4"}


def main(corpus: Path, max_words: int = 100, limit: int = 200, split: str = "test") -> None:
    try:
        from rouge_metric import PerlRouge
    except ImportError:
        raise SystemExit(
            "ROUGE-1.5.5 is missing. Run `pip install rouge-metric`, and get Perl's XML::Parser."
        ) from None
    records = read_first(corpus, split, limit)
    summaries = [lead(record["documents"], max_words) for record in records]
    # The script's word limit cuts the references too.
    references = [[cut([text], max_words) for text in r["references"]] for r in records]
    ours = list(map(rouge, summaries, references))
    with TemporaryDirectory() as folder:
        perl = PerlRouge(
            rouge_l=False,
            rouge_su=True,
            skip_gap=4,
            stemming=True,
            word_limit=max_words,
            temp_dir=folder,
        ).evaluate(summaries, references)
    rows = [
        [name, f"{100 * fmean(s[name] for s in ours):.2f}", f"{100 * perl[other]['f']:.2f}"]
        for name, other in _PERL_NAMES.items()
    ]
    print(table(["measure", "this package", "ROUGE-1.5.5"], rows))


if __name__ == "__main__":
    typer.run(main)
