"""The clauses that make up a sentence, and the places in them where a subject or an object can stand."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ...text.protected import is_inside
from ...text.sentences import Sentence
from ..frames import Argument, Frame

# What may stand between a predicate and the comma that ends its clause.
_CLAUSE_END = re.compile(
    "(?:[のん]?(?:です|だ)?(?:が|けれども?|けど|し)|ので|のに|から|ものの|ながら|つつ|ため|ほか|後|のち|ところ|[とも])?、"
)
_OPINION = re.compile("(?:なあ?|か|かな)?と(?:思|感じ)(?!わ|られ)")
_REPORT = re.compile("[かなよね]?(?:など)?(?:と(?!、|き|ころ|とも|同時|共)|って)")
_LEAD_IN = re.compile(
    "(?:[^、]{1,25}によ(?:ると|れば)、|[こそ](?:の|れ|こ|う)[^、]{1,5}、"
    "|(?:また|一方で?|さらに|更に|なお|ただ|でも|例えば|ちなみに|あと)、"
    "|(?:しかし(?:ながら)?|そして|ただし|ところが|だが|だから|(?:な|です)?ので|ですが|つまり|すなわち|もしくは|(?:ある|或)いは|または)、?)*"
)
_GLIMPSE = 8  # words
_COMPLEMENTS = ("ト", "ニ", "トシテ")
_BEFORE_AN_OBJECT = {"で", "から", "は", "が", "も", "へ", "まで", "、"}


def is_written(argument: Argument) -> bool:
    return argument.kind in ("overt", "dep") and argument.phrase is not None


class Clauses:
    """Places are offsets in the Doc. Relative clauses, reported speech and all in brackets belong to another clause."""

    def __init__(self, sentence: Sentence, frames: list[Frame], quoted_places: bytearray) -> None:
        self.sentence = sentence
        self._quoted_places = quoted_places
        self.frames = [frame for frame in frames if not self.is_quoted(frame.predicate.end_char)]
        self._phrases = [
            (a.phrase.start_char, a.phrase.end_char)
            for frame in self.frames
            for a in frame.arguments
            if is_written(a) and a.phrase and not _OPINION.match(self._text_after(a.phrase.end_char))
        ]
        reported = max((frame.predicate.end_char for frame in self.frames if self._is_reported(frame)), default=0)
        self.outer: list[Frame] = []
        lead_in = _LEAD_IN.match("".join(word.text for word in sentence.words))
        self._openings = [self._after(sentence.starts[0], len(lead_in[0]) if lead_in else 0)]
        self._loose: set[int] = set()  # openings after a bare continuative
        for frame in self.frames:
            end = frame.predicate.end_char
            if end <= reported or any(first < end <= last for first, last in self._phrases):
                continue
            following = self._text_after(end)
            if frame.tense and following.startswith("、") and not frame.is_main:
                continue  # 広く知られている、その規則
            if not frame.is_main and (closing := _CLAUSE_END.match(following)):
                self._openings.append(self._after(end, closing.end()))
                if closing[0] == "、":
                    self._loose.add(self._openings[-1])
            elif not (frame.is_main or _OPINION.match(following)):
                continue
            self.outer.append(frame)

    def is_quoted(self, at: int) -> bool:
        return is_inside(self.sentence.protected, at) or bool(self._quoted_places[at])

    def opening(self, frames: Sequence[Frame]) -> int | None:
        """The start of the outer clause in which these predicates, with their arguments, begin."""
        first = min(_start(frame) for frame in frames)
        others = [frame.predicate.start_char for frame in self.frames if frame.tense and frame not in frames]
        for at in reversed(self._openings):
            # In 川が流れ、鳥が集まる谷, the first clause may run on into the second.
            may_run_on = at in self._loose and any(at <= start < frames[0].predicate.start_char for start in others)
            if at <= first and not (may_run_on or self.is_quoted(at) or any(a < at < b for a, b in self._phrases)):
                return at
        # A lead-in that is an argument, such as その後、.
        at = self._openings[0]
        return at if at <= frames[0].predicate.start_char and not self.is_quoted(at) else None

    def place_of_object(self, frame: Frame) -> int | None:
        """Just before the predicate, or before what completes it: 猫と呼ぶ, 箱に入れる."""
        at = frame.predicate.start_char
        for argument in sorted(frame.arguments, key=lambda argument: -(argument.start_char or 0)):
            phrase = argument.phrase
            if phrase and is_written(argument) and argument.case in _COMPLEMENTS:
                at = phrase.start_char if phrase.end_char < at else at
        index = bisect_left(self.sentence.starts, at)
        before = self.sentence.words[index - 1]
        is_cut_off = index > 1 and before.text in ("は", "も") and self.sentence.words[index - 2].text in ("と", "て")
        is_free = not index or (before.text in _BEFORE_AN_OBJECT and not is_cut_off) or before.pos in ("副詞", "接続詞")
        return at if is_free and not self.is_quoted(at) else None

    def topics(self, start: int, end: int) -> list[int]:
        """Where each noun with は ends, outside brackets."""
        words, starts = self.sentence.words, self.sentence.starts
        return [
            starts[at]
            for at in range(max(1, bisect_left(starts, start)), bisect_left(starts, end))
            if words[at].text == "は" and not self.is_quoted(starts[at]) and self._may_be_subject(at - 1)
        ]

    def _may_be_subject(self, at: int) -> bool:
        word = self.sentence.words[at]
        is_time = word.tag.endswith(("副詞可能", "助数詞可能"))
        return (word.is_nominal and not is_time) or word.is_symbol or word.tag == "助詞-準体助詞"

    def _is_reported(self, frame: Frame) -> bool:
        following = self._text_after(frame.predicate.end_char)
        return not frame.is_main and bool(_REPORT.match(following)) and not _OPINION.match(following)

    def _text_after(self, at: int) -> str:
        index = bisect_left(self.sentence.starts, at)
        return "".join(word.text for word in self.sentence.words[index : index + _GLIMPSE])

    def _after(self, at: int, length: int) -> int:
        """The start of the word that follows so many normalised characters."""
        index = bisect_left(self.sentence.starts, at)
        while length > 0 and index + 1 < len(self.sentence):
            length -= len(self.sentence.words[index].text)
            index += 1
        return self.sentence.starts[index]


def _start(frame: Frame) -> int:
    phrases = (a.phrase.start_char for a in frame.arguments if a.phrase and is_written(a))
    return min([frame.predicate.start_char, *phrases])
