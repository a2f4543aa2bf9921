"""Copy the weights of a trained pipeline into the package."""

from pathlib import Path

import spacy
import typer
from safetensors.torch import save_file
from torch import Tensor

from ..models.network import WEIGHTS, unwrap
from ..pipeline.highlighter import SubsentenceHighlighter


def save_half(state: dict[str, Tensor], path: Path) -> None:
    save_file(
        {k: (v.half() if v.is_floating_point() else v).contiguous() for k, v in state.items()}, path
    )


def main(pipeline: Path, output: Path = WEIGHTS) -> None:
    pipe = spacy.load(pipeline).get_pipe("subsentence_highlighter")
    assert isinstance(pipe, SubsentenceHighlighter)
    reader = unwrap(pipe.reader).state_dict()
    # The lexicon is frozen, so in a file of its own it enters the history only once.
    lexicon = {name: reader.pop(name) for name in list(reader) if name.startswith("lexicon.")}
    save_file(
        {name: value.clone() for name, value in lexicon.items()}, output / "lexicon.safetensors"
    )
    save_half(reader, output / "reader.safetensors")
    save_half(unwrap(pipe.model).state_dict(), output / "quality.safetensors")
    save_half(unwrap(pipe.relevance).state_dict(), output / "relevance.safetensors")


if __name__ == "__main__":
    typer.run(main)
