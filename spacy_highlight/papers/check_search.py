"""Compare the masked-LM segmenter with a plain batched pass over every span."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
import typer
from torch import Tensor

from ..segmenters.eos import MaskedLmEos
from ..segmenters.language_model import make_masked_lm_segmenter
from .corpus import PIPE, highlighter_of, read_first
from .tables import table


class PlainEos(MaskedLmEos):
    def predict(self, ids: Tensor, mask: Tensor, is_target: Tensor) -> Tensor:
        logits = self.model(input_ids=ids, attention_mask=mask).logits
        return logits[is_target].view(len(ids), 2, -1)


def main(
    corpus: Path, limit: int = 5, name: str = "FacebookAI/roberta-base", rounds: str = "2,3"
) -> None:
    """Segment the first document of each test record. Both sides use the same precision."""
    nlp = spacy.blank("en")
    nlp.add_pipe(PIPE)
    texts = [record["documents"][0] for record in read_first(corpus, "test", limit)]
    readings = [highlighter_of(nlp).read(nlp.make_doc(text)) for text in texts]
    fast = make_masked_lm_segmenter(name)
    segmenters = {"every span": replace(fast, eos=PlainEos(name), search_rounds=None)}
    segmenters |= {f"{n} rounds": replace(fast, search_rounds=int(n)) for n in rounds.split(",")}
    chunks, seconds, rows = {}, {}, []
    for label, segmenter in segmenters.items():
        segmenter.eos(["Load the model"])
        start = time.process_time()
        chunks[label] = [chunk for reading in readings for chunk in segmenter.score(reading)]
        seconds[label] = time.process_time() - start
        kept = [
            [list(map(tuple, chunk.best(fast.max_per_chunk).tolist())) for chunk in pair]
            for pair in zip(chunks["every span"], chunks[label], strict=True)
        ]
        scores = [
            chunk.probabilities[(chunk.spans == span).all(axis=1)].mean()
            for chunk, (_, found) in zip(chunks[label], kept, strict=True)
            for span in found
        ]
        rows.append(
            [
                label,
                f"{seconds[label]:.1f}",
                f"{seconds['every span'] / seconds[label]:.1f}x",
                f"{np.mean([found[:1] == wanted[:1] for wanted, found in kept]):.0%}",
                f"{np.mean([span in found for wanted, found in kept for span in wanted]):.0%}",
                f"{np.mean(scores):.3f}",
            ]
        )
    n_spans = sum(len(chunk.spans) for chunk in chunks["every span"])
    print(f"{len(chunks['every span'])} chunks, {n_spans} spans")
    print(table(["search", "CPU s", "speed", "same best", "same kept", "mean score"], rows))


if __name__ == "__main__":
    typer.run(main)
