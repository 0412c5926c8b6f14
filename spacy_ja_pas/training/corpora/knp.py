"""Read KNP-format documents into text and character-offset annotation."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import rhoknp
from rhoknp.cohesion import Argument, EndophoraArgument, ExophoraArgument
from rhoknp.props import DepType

from ...results.relations import BRIDGING, CASES, COREFERENCE, EXOPHORS, RELATIONS
from ..gold import Annotation, Bunsetsu, Phrase, Referent, Slot

_PARENTHETICAL = re.compile(r"括弧始:(\S+) 括弧終:(\S+) 括弧位置:(\d+)")
_NUMBERED = re.compile(r"^([*+]) \d+ (?=-?\d+[DPAI])")
_ALSO_ACCEPTED = {"ガ": ("判ガ",), BRIDGING: ("ノ？",)}
_COLUMN_MISSING = re.compile(r"(\S+) \S+ (?:特殊|\S*詞|接[頭尾]辞) \d+ \S+ \d+ \S+ \d+ \S+ \d+(?: |$)")
_LINE = re.compile(r"#.*|EOS|[*+] (?:\d+ )?-?\d+[DPAI](?: .*)?")


class CorpusError(Exception):
    """A corpus cannot be fetched or read; the message says where and why."""


@dataclass(frozen=True)
class _Parenthetical:
    sentence: rhoknp.Sentence
    opener: str
    closer: str
    offset: int  # in its sentence, earlier parentheticals counted


def read_knp(knp: str, name: str, *, parentheticals: bool = True) -> Iterator[tuple[str, Annotation]]:
    """The documents of one file. Parentheticals, which the corpora lift out, are put back or left out."""
    # rhoknp warns of every dangling relation in the published corpora; none affects what is read here.
    logging.getLogger("rhoknp").setLevel(logging.ERROR)
    for line, lines in _documents(knp, name):
        try:
            yield _annotate(rhoknp.Document.from_knp("\n".join(lines) + "\n"), parentheticals)
        except (ValueError, IndexError, KeyError, AssertionError) as error:
            raise CorpusError(f"{name}:{line}: cannot read the document that starts here: {error!r}") from error


def _documents(knp: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Check each line, since rhoknp's errors give no place, and group sentences by their document id."""
    document: list[str] = []
    first_line, document_id = 1, None
    for sentence in _sentences(knp, name):
        number, comment = sentence[0]
        header = rhoknp.Sentence()
        header.comment = comment if comment.startswith("#") else ""
        if document and header.doc_id != document_id:
            yield first_line, document
            document, first_line = [], number
        document_id = header.doc_id
        document += (line for _, line in sentence)
    if not document:
        raise CorpusError(f"{name}:1: no sentence in this file")
    yield first_line, document


def _sentences(knp: str, name: str) -> Iterator[list[tuple[int, str]]]:
    sentence: list[tuple[int, str]] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", knp), 1):
        if not line.strip():
            continue
        line = _in_todays_layout(line.rstrip(" \t"))
        if not (_LINE.fullmatch(line) or rhoknp.Morpheme.is_morpheme_line(line) or line.startswith("@ ")):
            raise CorpusError(f"{name}:{number}: not a line of the KNP format: {line[:60]!r}")
        sentence.append((number, line))
        if line == "EOS":
            sentence = list(_with_base_phrases(sentence))
            _check_tree(sentence, name)
            yield [(at, _NUMBERED.sub(r"\1 ", text)) for at, text in sentence]
            sentence = []
    if sentence:
        raise CorpusError(f"{name}:{sentence[-1][0]}: the last sentence does not end with EOS")


def _in_todays_layout(line: str) -> str:
    """The Kyoto Corpus 4.0 has seven columns to a morpheme, and calls a relation's `id` its `tag`.

    In today's release some morphemes lack their reading or their lemma.
    """
    if line.startswith("+ "):
        return line.replace('" tag="', '" id="')
    if short := _COLUMN_MISSING.match(line):
        return f"{short[1]} {line}"
    if len(columns := line.split(" ")) != 7 or _LINE.fullmatch(line):
        return line
    text, reading, lemma, *grammar = columns
    return " ".join([text, reading, text if lemma == "*" else lemma, *(f"{column} 0" for column in grammar), "NIL"])


def _with_base_phrases(sentence: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Its files of syntax alone, whose bunsetsu are numbered, have none."""
    has_none = not any(line.startswith("+ ") for _, line in sentence)
    for number, line in sentence:
        yield number, line
        if has_none and _NUMBERED.match(line):
            yield number, "+" + line[1:]


def _check_tree(sentence: list[tuple[int, str]], name: str) -> None:
    for mark, unit in (("*", "bunsetsu"), ("+", "base phrase")):
        pattern = re.compile(rf"\{mark} (?:\d+ )?(-?\d+)[DPAI]")
        heads = [(number, int(found[1])) for number, line in sentence if (found := pattern.match(line))]
        if not heads:
            raise CorpusError(f"{name}:{sentence[0][0]}: this sentence has no {unit} line ({mark})")
        for number, head in heads:
            # The published corpora have a few bunsetsu heads just past the end; those trees go unused.
            if not -1 <= head < len(heads) + 2 * (mark == "*"):
                raise CorpusError(f"{name}:{number}: head {head}, but the sentence has {len(heads)} {unit} lines")


def _annotate(document: rhoknp.Document, parentheticals: bool) -> tuple[str, Annotation]:
    groups: list[tuple[rhoknp.Sentence, list[_Parenthetical]]] = []
    for sentence in document.sentences:
        if "括弧始" not in sentence.comment:
            groups.append((sentence, []))
        elif parentheticals and groups and (found := _PARENTHETICAL.search(sentence.comment)):
            groups[-1][1].append(_Parenthetical(sentence, found[1], found[2], int(found[3])))

    text = ""
    placed: list[tuple[rhoknp.BasePhrase, int, int, int, rhoknp.BasePhrase | None]] = []
    trees: list[list[Bunsetsu]] = []
    for number, (sentence, inserts) in enumerate(groups):
        origin = len(text)
        trees.append([])
        for chunk in sentence.phrases:
            chunk_start = len(text)
            for phrase in chunk.base_phrases:
                start, inner = len(text), []
                for character in phrase.text:
                    text += character
                    while inserts and inserts[0].offset <= len(text) - origin:
                        insert = inserts.pop(0)
                        text += insert.opener
                        for part in insert.sentence.base_phrases:
                            inner.append((part, len(text), len(text) + len(part.text), number, part.parent or phrase))
                            text += part.text
                        text += insert.closer
                placed += [(phrase, start, len(text), number, phrase.parent), *inner]
            head = -1 if chunk.parent_index is None else chunk.parent_index
            verbal = any(map(_is_verbal, chunk.base_phrases))
            trees[-1].append(Bunsetsu(chunk_start, len(text), head, _role(chunk), verbal))

    index = {phrase.global_index: i for i, (phrase, *_) in enumerate(placed)}
    phrases = [
        Phrase(
            start,
            end,
            sentence=number,
            bunsetsu=phrase.phrase.global_index,
            parent=index[parent.global_index] if parent else -1,
            is_conjunct=phrase.dep_type == DepType.PARALLEL and not _is_verbal(phrase),
            is_verbal=_is_verbal(phrase) or parent is None,
            particles=tuple(morpheme.text for morpheme in phrase.morphemes if morpheme.pos == "助詞"),
        )
        for phrase, start, end, number, parent in placed
    ]

    def referents(own: int, arguments: Iterable[Argument]) -> Iterator[Referent]:
        for argument in arguments:
            if isinstance(argument, EndophoraArgument):
                other = index.get(argument.base_phrase.global_index, own)
                if other != own and phrases[other].sentence <= phrases[own].sentence:
                    yield other
            elif isinstance(argument, ExophoraArgument) and argument.exophora_referent.type.value in EXOPHORS:
                yield argument.exophora_referent.type.value

    def earlier_mentions(own: int, phrase: rhoknp.BasePhrase, loosely: bool) -> tuple[int, ...]:
        found = (index.get(other.global_index, own) for other in phrase.get_coreferents(include_nonidentical=loosely))
        return tuple(sorted(other for other in found if other < own))

    slots = []
    for own, (phrase, *_) in enumerate(placed):
        if mentions := earlier_mentions(own, phrase, True):
            slots.append(Slot(own, COREFERENCE, earlier_mentions(own, phrase, False), mentions))
        for case in (*CASES, BRIDGING) if phrase.rel_tags else ():
            # In this order: asking rhoknp for non-identical arguments adds them to the strict ones.
            gold = list(referents(own, phrase.pas.get_arguments(case, relax=False)))
            accepted = list(gold)
            for label in (case, *_ALSO_ACCEPTED.get(case, ())):
                accepted += referents(own, phrase.pas.get_arguments(label, include_nonidentical=True))
            if accepted:
                slots.append(Slot(own, case, tuple(dict.fromkeys(gold)), tuple(dict.fromkeys(accepted))))
    return text, Annotation(phrases, slots, trees, relations=len(RELATIONS))


def _is_verbal(phrase: rhoknp.BasePhrase) -> bool:
    # The published corpora lack KNP's <用言> feature.
    kinds = {kind for morpheme in phrase.morphemes for kind in (morpheme.pos, morpheme.subpos)}
    return not kinds.isdisjoint({"動詞", "形容詞", "判定詞", "動詞性接尾辞", "形容詞性述語接尾辞"})


def _role(chunk: rhoknp.Phrase) -> str:
    siblings, head = chunk.sentence.phrases, chunk.parent_index or -1
    is_plain = 0 <= head < len(siblings) and chunk.dep_type == DepType.DEPENDENCY
    return role_of(chunk.morphemes, siblings[head].morphemes) if is_plain else ""


def role_of(morphemes: Sequence[Any], head: Sequence[Any]) -> str:
    """A `Bunsetsu.role`, from morphemes with rhoknp's `text`, `pos`, `subpos` and `conjform`."""
    words = [morpheme for morpheme in morphemes if morpheme.pos not in ("特殊", "記号")]
    if not words:
        return ""
    above = {morpheme.pos for morpheme in head}
    last = words[-1]
    if "動詞" in above or "名詞" not in above:
        return "adverbial"
    if last.text == "の" or re.search("連体|基本形$|タ形$", last.pos + last.subpos + last.conjform):
        return "adnominal"
    return "" if last.pos == "名詞" or last.subpos.startswith("名詞性") else "adverbial"
