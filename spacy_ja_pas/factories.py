"""spaCy's entry points. Every `Language()` imports this module, so torch is imported only inside the functions."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from .pas.frames import frames_of

Reader = Callable[[Language], Iterable[Example]]

Doc.set_extension("pas", getter=frames_of, force=True)

_ENCODER = {"@architectures": "spacy_ja_pas.BiLSTMEncoder.v1", "width": 320, "depth": 3}


@Language.factory(
    "ja_pas_context",
    assigns=["doc._.pas"],
    default_config={
        "model": {"@architectures": "spacy_ja_pas.PairScorer.v1", "hidden": 160, "encoder": _ENCODER},
        "context_sentences": 3,
        "min_score": 0.35,
    },
    default_score_weights={"pas_f": 1.0, "pas_zero_f": 0.0, "pas_nominal_f": 0.0},
)
def make_pas(nlp: Language, name: str, model: Any, context_sentences: int, min_score: float) -> Any:
    from .pas.component import PasAnalyzer

    return PasAnalyzer(nlp.vocab, model, name, context_sentences=context_sentences, min_score=min_score)


@registry.architectures("spacy_ja_pas.BiLSTMEncoder.v1")
def build_bilstm_encoder(width: int, depth: int) -> Any:
    from .nn.encoder import BiLSTMEncoder

    return BiLSTMEncoder(width, depth)


@registry.architectures("spacy_ja_pas.PairScorer.v1")
def build_pair_scorer(encoder: Any, hidden: int) -> Any:
    from .pas.network import PairScorer

    return PairScorer(encoder, hidden)


@registry.readers("spacy_ja_pas.Documents.v1")
def make_document_reader(path: Path, split_rate: float) -> Reader:
    from .corpus.readers import DocumentReader

    return DocumentReader(path, split_rate)
