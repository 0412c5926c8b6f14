"""Tell a line end that ends a heading or list item from one that only wraps a sentence."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from .markers import MASK, TURN
from .words import split_words

_LIST_MARKER = re.compile(
    r"""(?:[ ]*(?:
        \#{1,6}[ ] | [*+][ ] | -(?!\d) | [>・•●○◎■□◆◇▲△▼▽▶★☆※①-⑳]
        | \d{1,3}[.)、](?!\d) | \(\d{1,3}\) | [a-zA-Z][.)][ ] | \[[ xX]\][ ]
    ))++[ ]*""",
    re.VERBOSE,
)
_PARAGRAPH_NUMBER = re.compile(r" *[1-9]\d? +(?=[ぁ-ん一-鿿])")
_HEADING = re.compile(r" *(?:#{1,6} .*|【.*】|第\w{1,3}[章節条].{0,30}|[-=*_ ]{3,}|\|.*\|) *")
_HEADING_WITH_PARTICLE = re.compile(
    "(?:はじめに|初めに|始めに|おわりに|終わりに|最後に|について|とは|こんにちは|こんばんは|[様んま位]へ)$"
)
_POLITE_END = re.compile("(?:です|ます|でした|ました|ません|ください|下さい)[ねよか]?$")
_STOP_BEFORE_BLANK_LINE = re.compile(r"(?:[^\n。!?]|\n(?! *\n)){0,400}+[。!?]")
# In terminal columns: a lone line narrower than this was not wrapped by a program.
_NARROWEST_WRAP = 36
_NARROWEST_REPEATED_WRAP = 16
_GLIMPSE = 12


class Break(Enum):
    BLOCK = auto()  # ends the sentence, even inside brackets
    LINE = auto()  # ends the sentence, unless inside brackets


def past_list_marker(line: str) -> int:
    """Where a line goes on after its bullets and numbers, or 0. 2 乙は numbers a paragraph, but 2 人は counts."""
    if marker := _LIST_MARKER.match(line):
        return marker.end()
    if not (number := _PARAGRAPH_NUMBER.match(line)):
        return 0
    _, *words = split_words("2" + line[number.end() :][:_GLIMPSE])[0]
    if len(words) < 2:
        return 0
    may_count = "数詞" in words[0].tag or words[0].pos in ("接尾辞", "助詞", "助動詞")
    is_prefix = words[0].text == "本" and words[1].pos == "名詞"  # 本契約
    return number.end() if is_prefix or not may_count else 0


def line_breaks(text: str) -> Iterator[tuple[int, Break]]:
    """The offsets of the line ends that are no mere wraps, in normalised text."""
    lines = text.split("\n")
    at = -1
    in_item = False
    for previous, line, following in zip(["", *lines], lines, lines[1:], strict=False):
        at += len(line) + 1
        in_item = in_item or bool(past_list_marker(line))
        if not line.strip() or not following.strip() or past_list_marker(following) or _HEADING.fullmatch(line):
            kind = Break.BLOCK
        elif line.rstrip()[-1] in "。!?:" + MASK or _HEADING.fullmatch(following) or TURN.match(following):
            kind = Break.LINE
        elif _reads_on(line.strip(), following.strip()):
            continue
        else:
            # A list item wraps onto indented lines; elsewhere an indent opens a paragraph.
            indented = following.startswith(" ")
            if in_item and indented:
                continue
            may_wrap = not in_item and (not indented or line.startswith("  "))
            if may_wrap and _fills_width(previous, line, following) and _STOP_BEFORE_BLANK_LINE.match(text, at):
                continue
            kind = Break.LINE
        in_item = False
        yield at, kind


def _reads_on(line: str, following: str) -> bool:
    """Whether grammar alone shows that the sentence goes on."""
    if line[-1] in "、,「『(" or following[0] in "、。」』)ーっゃゅょんを":
        return True
    if _HEADING_WITH_PARTICLE.search(line[-_GLIMPSE:]):
        return False
    tail, head = line[-_GLIMPSE:], following[:_GLIMPSE]
    last, first = split_words(tail)[0][-1], split_words(head)[0][0]
    if last.text == "で" or (last.pos in ("助詞", "連体詞", "接続詞") and last.tag != "助詞-終助詞"):
        return True
    words, starts = split_words(tail + head)
    if len(tail) not in starts:
        cut = words[sum(start < len(tail) for start in starts) - 1]
        return not cut.is_nominal or len(line) >= _GLIMPSE
    before, after = words[starts.index(len(tail)) - 1], words[starts.index(len(tail))]
    if after.pos in ("助詞", "助動詞") and first.pos != "接続詞" and not head.startswith(("では", "でも", "だから")):
        return True
    return before.pos in ("動詞", "形容詞", "助動詞") and before.form.startswith(("連用形", "未然形"))


def _fills_width(previous: str, line: str, following: str) -> bool:
    if _POLITE_END.search(line[-_GLIMPSE:]):
        return False
    # Programs wrap at a number of characters or at a number of columns.
    for width in (_columns, lambda text: 2 * len(text)):
        above, own, below = map(width, (previous, line, following))
        if _columns(line) >= _NARROWEST_WRAP and own >= 0.8 * below:
            return True
        if own >= _NARROWEST_REPEATED_WRAP and own in (above, below):
            return True
    return False


def _columns(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))
