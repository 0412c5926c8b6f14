"""Write frames and heads in the KNP format, as rhoknp reads it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...documents.problems import printable
from ...documents.records import Record
from ...reorder.heads.token_tree import INNER_LABELS
from ...results.frames import Frame
from ...results.streams import Passage

# UniDic's parts of speech as JUMAN's, with JUMAN's ids. The longest prefix of a tag decides.
_PARTS_OF_SPEECH = {
    "": "特殊 1 記号 5",
    "補助記号-句点": "特殊 1 句点 1",
    "補助記号-読点": "特殊 1 読点 2",
    "補助記号-括弧開": "特殊 1 括弧始 3",
    "補助記号-括弧閉": "特殊 1 括弧終 4",
    "動詞": "動詞 2 * 0",
    "形容詞": "形容詞 3 * 0",
    "形状詞": "形容詞 3 * 0",
    "助動詞": "助動詞 5 * 0",
    "名詞": "名詞 6 普通名詞 1",
    "名詞-普通名詞-サ変可能": "名詞 6 サ変名詞 2",
    "名詞-固有名詞": "名詞 6 固有名詞 3",
    "名詞-数詞": "名詞 6 数詞 7",
    "代名詞": "名詞 6 普通名詞 1",
    "副詞": "副詞 8 * 0",
    "助詞": "助詞 9 副助詞 2",
    "助詞-格助詞": "助詞 9 格助詞 1",
    "助詞-接続助詞": "助詞 9 接続助詞 3",
    "助詞-終助詞": "助詞 9 終助詞 4",
    "接続詞": "接続詞 10 * 0",
    "連体詞": "連体詞 11 * 0",
    "感動詞": "感動詞 12 * 0",
    "接頭辞": "接頭辞 13 名詞接頭辞 1",
    "接尾辞": "接尾辞 14 名詞性名詞接尾辞 2",
}
# The format has no escape for these; Juman++ writes them full-width.
_WIDENED = str.maketrans(' "<>@', "　”＜＞＠")
_REMEMBERED_PHRASES = 5000


class _BasePhrase(NamedTuple):
    end: int  # character offset in the document
    sentence_id: str
    number: int
    text: str


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    known: list[_BasePhrase] = []
    sentences = 0
    for doc, offset, _ in passages:
        frames: dict[int, list[Frame]] = {}
        for frame in doc._.pas:
            frames.setdefault(frame.head.i, []).append(frame)
        mentioned = {a.head.i for found in frames.values() for frame in found for a in frame.arguments if a.head}
        heads = mentioned.union(frames)
        lines = []
        for sentence in doc.sents if len(doc) else ():
            if chunks := _base_phrases(sentence, heads):
                sentences += 1
                sentence_id = f"d{number}-{sentences}"
                phrases = [phrase for chunk in chunks.values() for phrase in chunk]
                known += (
                    _BasePhrase(
                        offset + phrase[-1].idx + len(phrase[-1]), sentence_id, index, "".join(map(_field, phrase))
                    )
                    for index, phrase in enumerate(phrases)
                )
                lines.append(f"# S-ID:{sentence_id} ID:{printable(str(record.id))}")
                lines += _sentence(chunks, frames, known, offset)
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
    chunks: dict[Token, list[list[Token]]], frames: dict[int, list[Frame]], known: list[_BasePhrase], offset: int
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
            tags = "".join(tag for t in phrase for frame in frames.get(t.i, ()) for tag in _tags(frame, known, offset))
            yield f"+ {parent}D {tags}".rstrip()
            yield from map(_morpheme, phrase)
    yield "EOS"


def _tags(frame: Frame, known: list[_BasePhrase], offset: int) -> Iterator[str]:
    for case, arguments in groupby(frame.arguments, lambda argument: argument.case):
        for at, argument in enumerate(arguments):
            target = f'target="{argument.text}"'
            if argument.start_char is not None:
                end = offset + argument.start_char + len(argument.text)
                phrase = known[min(bisect_left(known, end, key=lambda phrase: phrase.end), len(known) - 1)]
                target = f'target="{phrase.text}" sid="{phrase.sentence_id}" id="{phrase.number}"'
            mode = ' mode="AND"' if at else ""
            yield f'<rel type="{case}"{mode} {target}/>'


def _morpheme(token: Token) -> str:
    levels = token.tag_.split("-")
    prefixes = ("-".join(levels[:length]) for length in range(len(levels), -1, -1))
    part_of_speech = next(_PARTS_OF_SPEECH[prefix] for prefix in prefixes if prefix in _PARTS_OF_SPEECH)
    surface = _field(token)
    return f"{surface} {surface} {printable(token.lemma_).translate(_WIDENED) or surface} {part_of_speech} * 0 * 0 NIL"


def _field(token: Token) -> str:
    return printable(token.text).translate(_WIDENED)
