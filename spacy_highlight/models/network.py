"""Torch modules as Thinc models: weights, their source, and their storage."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from numpy.typing import ArrayLike
from safetensors import SafetensorError
from spacy.language import Language
from thinc.api import Model, PyTorchShim
from torch import Tensor, nn

WEIGHTS = Path(__file__).parent.parent / "weights"
_loading = threading.Lock()


class Network(nn.Module):
    """`predict` takes one input; `loss` scores a batch of labelled ones."""

    bundled: tuple[str, ...] = ()  # the files in WEIGHTS that fit this network
    _origin: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("_origin", torch.empty(0), persistent=False)  # moves with the weights

    def initialize(self, nlp: Language | None) -> None:
        """Fetch whatever training from scratch starts with."""

    def predict(self, item: Any) -> Any:
        return self(item)

    def loss(self, batch: Any) -> Tensor:
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return self._origin.device

    def tensor(self, values: ArrayLike, dtype: torch.dtype | None = None) -> Tensor:
        return torch.as_tensor(values, dtype=dtype, device=self.device)


def wrap(network: Network, layers: Sequence[Model] = ()) -> Model:
    """layers: Thinc models that the network calls, to be saved and optimized with it."""
    shim = PyTorchShim(network.eval(), serialize_model=_dump, deserialize_model=_restore)
    name = type(network).__name__
    return Model(name, _forward, layers=layers, shims=[shim], attrs={"has_weights": False})


def unwrap(model: Model) -> Any:
    return model.shims[0]._model


def with_weights(model: Model) -> Any:
    """The network, given the bundled weights if neither training nor loading has set any."""
    network = unwrap(model)
    with _loading:
        if not model.attrs["has_weights"]:
            if not network.bundled:
                raise ValueError(
                    f"The {model.name} model has no weights, as only the default one comes "
                    "trained. Train it with `spacy train`, or load a trained pipeline."
                )
            state = {}
            for name in network.bundled:
                state.update(read_bundled(name))
            network.load_state_dict(state)
            model.attrs["has_weights"] = True
    return network


def read_bundled(name: str) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load_file(WEIGHTS / name)
    except (OSError, SafetensorError) as error:
        raise OSError(f"{WEIGHTS / name} is damaged. Reinstall spacy-highlight.") from error


def initialize(model: Model, nlp: Language | None, *, from_scratch: bool) -> None:
    network = unwrap(model)
    if from_scratch or not (network.bundled or model.attrs["has_weights"]):
        network.initialize(nlp)
        model.attrs["has_weights"] = True
    with_weights(model)


def _forward(model: Model, inputs: Sequence[Any], is_train: bool) -> tuple[Any, Callable]:
    """In training the output is the loss, and the callback backpropagates it."""
    network = with_weights(model)
    if not is_train:
        with torch.inference_mode():
            return [network.predict(item) for item in inputs], lambda _: []
    try:
        loss = network.train().loss(inputs)
    finally:
        network.eval()
    return loss.item(), lambda _: loss.backward() if loss.requires_grad else None


def _dump(network: nn.Module) -> bytes:
    state = {name: tensor.clone().contiguous() for name, tensor in network.state_dict().items()}
    return safetensors.torch.save(state)


def _restore(network: nn.Module, data: bytes, device: torch.device) -> nn.Module:
    network.load_state_dict(safetensors.torch.load(data))
    return network.to(device)
