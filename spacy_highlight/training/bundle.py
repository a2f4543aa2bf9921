"""Copy the weights of a trained pipeline into the package."""

from pathlib import Path

import spacy
import typer
from safetensors.torch import save_file
from torch import Tensor

from ..models.network import WEIGHTS, unwrap
from ..pipeline.base import ReadingPipe


def save_half(state: dict[str, Tensor], path: Path) -> None:
    save_file(
        {k: (v.half() if v.is_floating_point() else v).contiguous() for k, v in state.items()}, path
    )


def main(pipeline: Path, output: Path = WEIGHTS) -> None:
    _, pipe = spacy.load(pipeline).pipeline[-1]
    assert isinstance(pipe, ReadingPipe)
    reader = unwrap(pipe.reader).state_dict()
    # The lexicon is frozen, so in a file of its own it enters the history only once.
    lexicon = {name: reader.pop(name) for name in list(reader) if name.startswith("lexicon.")}
    save_file(
        {name: value.clone() for name, value in lexicon.items()}, output / "lexicon.safetensors"
    )
    save_half(reader, output / "reader.safetensors")
    if pipe.model is not pipe.reader:
        save_half(unwrap(pipe.model).state_dict(), output / "quality.safetensors")


if __name__ == "__main__":
    typer.run(main)
