"""The spaCy pipe around a torch network: bundled weights, training and serialisation."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing import parent_process
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import safetensors.torch
import srsly
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, get_torch_default_device

from .layers import Dropout, Pretrained, bfloat16_products
from .pickling import with_version_check

Network = TypeVar("Network", bound=torch.nn.Module)
Prepare = Callable[[Any, list[Example]], Any]  # for a pipe, a batch as its loss takes it; None if it teaches nothing
Loss = Callable[[Any, Any], torch.Tensor]
Scorer = Callable[[Iterable[Example]], dict[str, Any]]

BUNDLED = Path(__file__).parent.parent / "weights"
_FORMAT = 2
_META, _WEIGHTS = "meta.json", "model.safetensors"
_UNSAVED = "for_training."  # a network's part of this name is no use afterwards
_IMPORTING_PROCESS = os.getpid()
_loading = threading.Lock()


class TorchPipe(TrainablePipe, Generic[Network]):
    """Loads the bundled weights at first use, since a factory cannot tell `add_pipe` from `spacy.load`."""

    def __init__(
        self,
        vocab: Vocab,
        model: Network,
        name: str,
        *,
        bundled_name: str,
        min_score: float,
        prepare: Prepare,
        loss: Loss,
        scorer: Scorer,
    ) -> None:
        if not 0 <= min_score <= 1:
            raise ValueError(f"min_score must be between 0 and 1, not {min_score}")
        super().__init__(vocab, model.eval(), name)
        self.bundled_name = bundled_name
        self.min_score = min_score
        self.prepare, self.loss, self.scorer = prepare, loss, scorer
        self._has_weights = False
        self._maker = os.getpid()
        self._optimizer: torch.optim.AdamW | None = None

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples)

    @property
    def network(self) -> Network:
        with _loading:
            if not self._has_weights:
                self.from_disk(BUNDLED / self.bundled_name)
        if os.getpid() != _IMPORTING_PROCESS or (os.getpid() != self._maker and parent_process()):
            # Workers share the cores, and a forked one would wait for ever on its parent's pool of threads.
            torch.set_num_threads(1)
        return self.model

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        weights: str | None = None,
        borrow: str | None = None,
        transformer: str | None = None,
    ) -> None:
        """`weights` is "random", "bundled" or a saved pipeline's folder. A bare `nlp.initialize()` wipes nothing.

        `borrow`, named in the same way, then replaces the weights that it has under the same name and shape.
        `transformer`, the folder of either component in a saved pipeline, replaces only the pretrained ones.
        """
        if weights == "random":
            _reset(self.model)
            self._has_weights = True
        elif weights:
            self.from_disk(self.folder_of(weights))
        if borrow:
            self._copy_matching(self.folder_of(borrow), "")
        if transformer:
            self._copy_matching(Path(transformer), "encoder.pretrained.")
        if nlp:  # spaCy goes on to make its optimizer, without resolving the variables in that section
            nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
        self._optimizer = None
        self.network.to(get_torch_default_device())

    def folder_of(self, source: str) -> Path:
        """Where this component's weights are, for "bundled" or a saved pipeline's folder."""
        return BUNDLED / self.bundled_name if source == "bundled" else Path(source, self.name)

    def _copy_matching(self, folder: Path, prefix: str) -> None:
        shapes = {name: own.shape for name, own in self.network.state_dict().items() if name.startswith(prefix)}
        lent = safetensors.torch.load_file(folder / _WEIGHTS)
        if not (fitting := {name: tensor for name, tensor in lent.items() if shapes.get(name) == tensor.shape}):
            raise ValueError(f"None of the weights in {folder} fit the model of '{self.name}'.")
        self.model.load_state_dict(fitting, strict=False)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + float(self.learn(self.prepare(self, examples), drop))
        if sgd:
            self.finish_update(sgd)
        return losses

    @bfloat16_products()
    def learn(self, batch: Any, drop: float) -> torch.Tensor | float:
        """Adds a prepared batch's gradients, and gives its loss."""
        if batch is None:
            return 0.0
        network = self.network
        for module in network.modules():
            if isinstance(module, Dropout):
                module.p = drop
        network.train()
        try:
            loss = self.loss(self, batch)
        finally:
            network.eval()
        loss.backward()
        return loss.detach()

    @property
    def optimizer(self) -> torch.optim.AdamW:
        """Stands in for thinc's Adam, which is several times slower, and takes its settings at every step."""
        if self._optimizer is None:
            parts = (module for module in self.network.modules() if isinstance(module, Pretrained))
            scales = {weight: part.rate_scale for part in parts for weight in part.parameters()}
            groups: dict[float, list[torch.nn.Parameter]] = {}
            for weight in self.network.parameters():
                groups.setdefault(scales.get(weight, 1.0), []).append(weight)
            self._optimizer = torch.optim.AdamW([{"params": w, "scale": s} for s, w in groups.items()], fused=True)
        return self._optimizer

    def finish_update(self, sgd: Optimizer) -> None:
        for group in self.optimizer.param_groups:
            group.update(lr=sgd.learn_rate * group["scale"], betas=(sgd.b1, sgd.b2), eps=sgd.eps, weight_decay=sgd.L2)
        if sgd.grad_clip:
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), sgd.grad_clip, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        yield  # thinc's parameter averages never cover a torch network

    def __reduce__(self) -> tuple[Any, ...]:
        return with_version_check(super().__reduce__())

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(srsly.msgpack_loads(bytes_data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = (), halved: bool = False) -> None:
        files = self._files(halved)
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            Path(path, name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._load({name: Path(path, name).read_bytes() for name in (_META, _WEIGHTS)})

    def _files(self, halved: bool = False) -> dict[str, bytes]:
        state = own_weights(self.network)
        weights = {name: tensor.to("cpu", copy=True) for name, tensor in state.items() if not name.startswith(_UNSAVED)}
        if halved:
            weights = {
                name: tensor.half() if tensor.is_floating_point() else tensor for name, tensor in weights.items()
            }
        return {
            _META: srsly.json_dumps({"format": _FORMAT, **self.cfg}).encode(),
            _WEIGHTS: safetensors.torch.save(weights),
        }

    def _load(self, files: dict[str, bytes]) -> Self:
        meta = srsly.json_loads(files[_META])
        if (version := meta.pop("format")) > _FORMAT:
            raise ValueError(f"'{self.name}' was saved in format {version}; upgrade spacy_ja_pas to read it.")
        saved = {name for name in own_weights(self.model) if not name.startswith(_UNSAVED)}
        unsaved = {name: tensor for name, tensor in self.model.state_dict().items() if name not in saved}
        weights = safetensors.torch.load(files[_WEIGHTS])
        try:
            if version == 1 and (upgraded := getattr(self.model, "upgraded", None)):
                weights = upgraded(weights)
            self.model.load_state_dict(weights | unsaved)
        except RuntimeError as error:
            raise ValueError(
                f"The weights for '{self.name}' do not fit the model in its config. To train a different model, "
                f'set weights = "random" under [initialize.components.{self.name}].'
            ) from error
        self.model.to(get_torch_default_device())
        self.cfg = meta
        self._has_weights = True
        return self


def own_weights(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """All but those of a pretrained model that only has adapters added, which is loaded by its name."""
    adapted = tuple(f"{name}." for name, part in network.named_modules() if getattr(part, "is_adapted", False))
    state = network.state_dict(keep_vars=True)
    return {
        name: tensor.detach() for name, tensor in state.items() if tensor.requires_grad or not name.startswith(adapted)
    }


def _reset(module: torch.nn.Module) -> None:
    if not isinstance(module, Pretrained):
        if reset := getattr(module, "reset_parameters", None):
            reset()
        for child in module.children():
            _reset(child)
