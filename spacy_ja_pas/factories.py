"""spaCy's entry points. Every `Language()` imports this module, so torch is imported only inside the functions."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

# These register the Doc extensions, which stored Docs need even where no component has been added.
from .results import frames, refinements, restoring  # noqa: F401

Reader = Callable[[Language], Iterable[Example]]

_ENCODER = {"@architectures": "spacy_ja_pas.BiLSTMEncoder.v1", "width": 320, "depth": 3}
_ADAPTED_ENCODER = {
    "@architectures": "spacy_ja_pas.TransformerEncoder.v1",
    "name": "FacebookAI/xlm-roberta-base",
    "frozen_layers": 2,
    "dropped_layers": 1,
    "adapter_rank": 32,
    "rate_scale": 0.5,
    "passage_characters": 300,
}


def _pas_factory(factory: str, encoder: dict[str, Any]) -> Callable[..., Any]:
    @Language.factory(
        factory,
        assigns=["doc._.pas", "doc._.entities", "doc._.bridging"],
        default_config={
            "model": {"@architectures": "spacy_ja_pas.PairScorer.v1", "hidden": 160, "encoder": encoder},
            "context_sentences": 3,
            "min_score": 0.3,
            "speakers": False,
        },
        default_score_weights={"pas_f": 1.0, "pas_zero_f": 0.0, "pas_nominal_f": 0.0},
    )
    def make(nlp: Language, name: str, model: Any, context_sentences: int, min_score: float, speakers: bool) -> Any:
        from .pas.component import PasPipe

        return PasPipe(
            nlp.vocab,
            model,
            name,
            context_sentences=context_sentences,
            min_score=min_score,
            speakers=speakers,
            bundled_name=factory,
            **_training("pas"),
        )

    return make


make_pas = _pas_factory("ja_pas_context", _ENCODER)
make_pas_trf = _pas_factory("ja_pas_context_trf", _ADAPTED_ENCODER)


def _reorder_factory(factory: str, model: dict[str, Any]) -> Callable[..., Any]:
    @Language.factory(
        factory,
        assigns=[
            "token.head",
            "token.dep",
            "token.is_sent_start",
            "doc._.refined_text",
            "doc._.refinements",
            "doc._.hints",
        ],
        default_config={
            "model": {"@architectures": "spacy_ja_pas.ActionScorer.v1", **model},
            "mode": "careful",
            "min_score": 0.8,
            "set_heads": True,
            "terms": [],
        },
        default_score_weights={"reorder_dep": 0.5, "reorder_sentence": 0.25, "reorder_order_kept": 0.25},
    )
    def make(
        nlp: Language, name: str, model: Any, mode: str, min_score: float, set_heads: bool, terms: list[str]
    ) -> Any:
        from .reorder.component import ReorderPipe

        return ReorderPipe(
            nlp.vocab,
            model,
            name,
            mode=mode,
            min_score=min_score,
            set_heads=set_heads,
            terms=terms,
            bundled_name=factory,
            **_training("reorder"),
        )

    return make


make_reorder = _reorder_factory("ja_reorder_comma", {"hidden": 160, "encoder": {**_ENCODER, "depth": 2}})
make_reorder_trf = _reorder_factory(
    "ja_reorder_comma_trf", {"hidden": 160, "encoder": {**_ADAPTED_ENCODER, "width": 320}}
)


def _training(task: str) -> dict[str, Callable[..., Any]]:
    """A pipe's loss and scorer, imported at their first call: analysing a text needs neither."""
    return {
        "prepare": partial(_call, f"training.{task}.loss", f"prepare_{task}"),
        "loss": partial(_call, f"training.{task}.loss", f"{task}_loss"),
        "scorer": partial(_call, f"training.{task}.metrics", f"score_{task}"),
    }


def _call(module: str, function: str, *arguments: Any) -> Any:
    return getattr(import_module(f".{module}", __package__), function)(*arguments)


@registry.architectures("spacy_ja_pas.BiLSTMEncoder.v1")
def build_bilstm_encoder(width: int, depth: int, spelling_rows: int = 16384) -> Any:
    from .nn.encoder import BiLSTMEncoder

    return BiLSTMEncoder(width, depth, spelling_rows)


@registry.architectures("spacy_ja_pas.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str,
    width: int = 384,
    depth: int = 1,
    frozen_layers: int = 4,
    dropped_layers: int = 0,
    rate_scale: float = 0.03,
    passage_characters: int = 0,
    adapter_rank: int = 0,
    spelling_rows: int = 16384,
) -> Any:
    from .nn.transformer import TransformerEncoder

    return TransformerEncoder(
        name,
        width,
        depth,
        spelling_rows,
        frozen_layers=frozen_layers,
        dropped_layers=dropped_layers,
        rate_scale=rate_scale,
        segment_characters=passage_characters,
        adapter_rank=adapter_rank,
    )


@registry.architectures("spacy_ja_pas.PairScorer.v1")
def build_pair_scorer(encoder: Any, hidden: int, phrase_depth: int = 0) -> Any:
    from .pas.network import PairNetwork

    return PairNetwork(encoder, hidden, phrase_depth)


@registry.architectures("spacy_ja_pas.ActionScorer.v1")
def build_action_scorer(encoder: Any, hidden: int, phrase_depth: int = 1) -> Any:
    from .reorder.network import ActionNetwork

    return ActionNetwork(encoder, hidden, phrase_depth)


@registry.architectures("spacy_ja_pas.ContextGRU.v1")
def build_context_gru(encoder: Any, width: int = 256, depth: int = 8, attention_heads: int = 8) -> Any:
    from .papers.context_gru import ContextGRU

    return ContextGRU(encoder, width, depth, attention_heads)


@registry.architectures("spacy_ja_pas.StateClassifier.v1")
def build_state_classifier(
    encoder: Any, hidden: int, name: str, frozen_layers: int = 0, mixed_precision: bool = False
) -> Any:
    from .papers.state_classifier import StateClassifier

    return StateClassifier(encoder, hidden, name, frozen_layers, mixed_precision)


@registry.readers("spacy_ja_pas.ScrambledStates.v1")
def make_state_reader(path: Path, shuffles: int) -> Reader:
    from .papers.readers import StateReader

    return StateReader(path, shuffles)


@registry.readers("spacy_ja_pas.PredicatesGiven.v1")
def make_given_predicates_reader(path: Path, limit: int = 0) -> Reader:
    from .papers.readers import with_predicates_given

    return partial(with_predicates_given, path=path, limit=limit)


@registry.readers("spacy_ja_pas.BunsetsuGiven.v1")
def make_given_bunsetsu_reader(path: Path, limit: int = 0) -> Reader:
    from .papers.readers import with_bunsetsu_given

    return partial(with_bunsetsu_given, path=path, limit=limit)


@registry.readers("spacy_ja_pas.ScrambledSentences.v1")
def make_scrambling_reader(
    path: Path,
    prose: Path | None,
    prose_ratio: float,
    trees: Path | None = None,
    trees_ratio: float = 1,
    negatives: Path | None = None,
    negatives_ratio: float = 0.3,
) -> Reader:
    from .training.corpora.readers import ScramblingReader

    return ScramblingReader(path, [(prose, prose_ratio), (trees, trees_ratio)], negatives, negatives_ratio)


@registry.readers("spacy_ja_pas.Documents.v1")
def make_document_reader(
    path: Path, variation_rate: float, lessons: Path | None = None, lessons_ratio: float = 4
) -> Reader:
    from .training.corpora.readers import DocumentReader

    return DocumentReader(path, variation_rate, [(lessons, lessons_ratio)])


@registry.misc("spacy_ja_pas.Characters.v1")
def make_character_count() -> Callable[[Example], int]:
    """A batcher's `get_length`, since the readers' Docs are not tokenized."""
    return lambda example: len(example.reference.text)
