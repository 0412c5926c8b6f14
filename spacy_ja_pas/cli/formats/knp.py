"""Write frames and heads in the KNP format, as rhoknp reads it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from more_itertools import strip
from spacy.tokens import Doc, Span, Token

from ...documents.problems import printable
from ...documents.records import Record
from ...pas.grammar.particles import offers_alternative
from ...reorder.heads.token_tree import INNER_LABELS
from ...results.entities import links_in
from ...results.frames import Frame
from ...results.relations import COREFERENCE, IN_JAPANESE
from ...results.storage import Locator, text_of
from ...results.streams import Passage
from ..juman import WIDENED, morpheme_line, surface_of

_REMEMBERED_PHRASES = 5000


class _BasePhrase(NamedTuple):
    end: int  # character offset in the document
    sentence_id: str
    number: int
    text: str


class _Relation(NamedTuple):
    label: str
    mode: str
    text: str
    end: int | None  # of its target's head, in the Doc; None for an exophor
    head: int | None  # that token, if the Doc has it


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    known: list[_BasePhrase] = []
    sentences = 0
    for doc, offset, _ in passages:
        relations, features = _relations(doc), {frame.head.i: _features(frame) for frame in doc._.pas}
        mentioned = {relation.head for found in relations.values() for relation in found if relation.head is not None}
        heads = mentioned.union(relations, features)
        lines = []
        for sentence in doc.sents if len(doc) else ():
            if chunks := _base_phrases(sentence, heads):
                sentences += 1
                sentence_id = f"d{number}-{sentences}"
                phrases = [phrase for chunk in chunks.values() for phrase in chunk]
                known += (
                    _BasePhrase(offset + phrase[-1].idx + len(phrase[-1]), sentence_id, index, _core(phrase))
                    for index, phrase in enumerate(phrases)
                )
                lines.append(f"# S-ID:{sentence_id} ID:{printable(str(record.id))}")
                lines += _sentence(chunks, relations, features, known, offset)
        del known[:-_REMEMBERED_PHRASES]
        yield "".join(line + "\n" for line in lines)


def _base_phrases(sentence: Span, heads: set[int]) -> dict[Token, list[list[Token]]]:
    """Each bunsetsu by its head, cut so that no two predicates or arguments share a base phrase."""
    chunks: dict[Token, list[list[Token]]] = {}
    tokens = (token for token in sentence if not token.is_space or token.dep_ not in INNER_LABELS)
    for centre, members in groupby(tokens, lambda token: token.head if token.dep_ in INNER_LABELS else token):
        phrases: list[list[Token]] = [[]]
        taken = False
        for token in members:
            if token.i in heads or token == centre:
                if taken:
                    phrases.append([])
                taken = True
            phrases[-1].append(token)
        chunks[centre] = phrases
    return chunks if sentence.text.strip() else {}


def _sentence(
    chunks: dict[Token, list[list[Token]]],
    relations: dict[int, list[_Relation]],
    features: dict[int, str],
    known: list[_BasePhrase],
    offset: int,
) -> Iterator[str]:
    chunk_index = {centre: index for index, centre in enumerate(chunks)}
    phrases = [phrase for chunk in chunks.values() for phrase in chunk]
    phrase_index = {token: index for index, phrase in enumerate(phrases) for token in phrase}
    for centre, chunk in chunks.items():
        is_root = centre.head == centre
        yield f"* {-1 if is_root else chunk_index[centre.head]}D"
        for phrase in chunk:
            outside = -1 if is_root else phrase_index[centre.head]
            parent = outside if phrase is chunk[-1] else phrase_index[phrase[0]] + 1
            tags = "".join(_tag(relation, known, offset) for t in phrase for relation in relations.get(t.i, ()))
            tags += "".join(features.get(t.i, "") for t in phrase)
            yield f"+ {parent}D {tags}".rstrip()
            yield from map(morpheme_line, phrase)
    yield "EOS"


def _relations(doc: Doc) -> dict[int, list[_Relation]]:
    """By the token that has them."""
    found: dict[int, list[_Relation]] = {}
    text = text_of(doc)
    pairs = [(frame.head, frame.arguments) for frame in doc._.pas]
    for token, arguments in (*pairs, *((bridge.span[-1], [bridge.argument]) for bridge in doc._.bridging)):
        for case, group in groupby(arguments, lambda argument: argument.case):
            conjuncts = list(group)
            is_choice = any(
                a.span and offers_alternative(text[a.span.end_char : a.span.end_char + 6]) for a in conjuncts
            )
            for at, a in enumerate(conjuncts):
                end = (
                    a.head.idx + len(a.head) if a.head else None if a.start_char is None else a.start_char + len(a.text)
                )
                mode = "" if not at else "OR" if is_choice else "AND"
                found.setdefault(token.i, []).append(_Relation(case, mode, a.text, end, a.head.i if a.head else None))
    locator = Locator(doc)
    for mention, (start, earlier), _ in links_in(doc):
        if own := locator.find(*mention):
            span = locator.find(start, earlier)
            relation = _Relation(COREFERENCE, "", earlier, start + len(earlier), span[-1].i if span else None)
            found.setdefault(own[-1].i, []).append(relation)
    return found


def _features(frame: Frame) -> str:
    features = [
        "正規化表記:" + frame.norm.translate(WIDENED),
        "否定表現" * frame.negated,
        f"態:{IN_JAPANESE[frame.voice]}" * (frame.voice != "active"),
        frame.tense and f"時制:{IN_JAPANESE[frame.tense]}",
        *(f"モダリティ-{IN_JAPANESE[modality]}" for modality in frame.modality),
        "主節" * frame.is_main,
    ]
    return "".join(f"<{printable(feature)}>" for feature in features if feature)


def _tag(relation: _Relation, known: list[_BasePhrase], offset: int) -> str:
    target = f'target="{relation.text}"'
    if relation.end is not None:
        phrase = known[min(bisect_left(known, offset + relation.end, key=lambda phrase: phrase.end), len(known) - 1)]
        target = f'target="{phrase.text}" sid="{phrase.sentence_id}" id="{phrase.number}"'
    mode = f' mode="{relation.mode}"' if relation.mode else ""
    return f'<rel type="{relation.label}"{mode} {target}/>'


def _core(phrase: list[Token]) -> str:
    """As a `target` names it: without brackets, punctuation, particles or a noun's copula."""
    tokens = list(
        strip(
            phrase,
            lambda token: (
                token.tag_.startswith(("助詞", "補助記号-句", "補助記号-読", "補助記号-括")) or token.dep_ == "cop"
            ),
        )
    )
    return "".join(map(surface_of, tokens or phrase))
