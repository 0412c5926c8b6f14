"""What stands in a normalised text without being a word of it: labels, note markers, tags, ruby and emoticons."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .normalize import JAPANESE
from .protected import LITERAL

MASK = "\0"  # stands for each character of a marker; normalising leaves none of its own

_KANJI = "々〆㐀-鿿\U00020000-\U0003134f"
_READING = "《[ぁ-ゖァ-ヺー・]{1,30}》"
_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55"
_EYES = "\\^_`;*><°≧≦◕●◎・\u0300-\u036f\u3099\u309a"
_FACE = f"(?:[^()\\n\\d{JAPANESE}]|[ー一人口皿艸益ノツロエェヮつっ])"
_MARKER = re.compile(
    rf"""(?=[\[(※*†《|@\#w笑^>o\\`hfmヽ\u0300-\u036f\u3099\u309a{_EMOJI}])(?:
    (?P<note>
        \[(?:\^[^\]\s]{{1,20}} | \#[^\]\n]{{1,80}} | 要出典
            | (?:注釈?|脚注|出典|[※*†])?\ ?\d{{1,3}}(?:[,、-]\ ?\d{{1,3}})*)\]
        | \((?:注\d{{0,2}}|[※*]\d{{0,2}})\)
        | (?<=[{JAPANESE}。」)])(?:[※†]\d{{1,2}}|†|(?<![\d{_KANJI}])\*\d{{1,2}})(?![\d{_KANJI}]))
    | (?P<ruby> (?<=[\w々]){_READING} | \|(?=[^|《\n]{{1,20}}{_READING}) | (?<=\ )[\u0300-\u036f\u3099\u309a]+)
    | (?P<tag>
        (?<![!-~])@[A-Za-z0-9_]{{2,40}}+(?![.(/-]\w)
        | (?<![!-~])(?:\#(?!\d)[\w・]{{1,30}}+)+(?=[\s{_EMOJI}]|$))
    | (?P<emoji> (?![♪-♬])[{_EMOJI}]++(?!(?<=[★☆])\d))
    | (?P<emoticon>
        [♪-♬]+ | \((?:笑|泣|汗|涙|爆|怒|照|苦笑|爆笑|号泣)(?:\)|(?=\s|$))
        | (?<=[すたねよなだ!?。~])笑++(?![わいうえおっみむん顔声止{_KANJI}ァ-ヺ]) | (?<=[ぁ-んー])笑+(?=\s|$)
        | (?<=[{JAPANESE}!?。~…])(?:ww+|(?<=[ぁ-んー])w(?![がをのはにでと]))(?![!-~])
        | (?:[\\ヽ]|(?<![!-~])m)?(?<![A-Za-ln-z0-9_])
          \((?={_FACE}{{2,14}}\))(?![^)]*[A-Za-z]{{3}})
          (?=[^)]*(?:[ω▽∀Дд◕‿][^)]*[{_EYES}]|[{_EYES}][^)A-Za-z]*[{_EYES}ω▽∀Дд]|[\^T>][_oO.ー-][\^T<]|-_-))[^)]+\)
          (?:(?:[/ゞ;]|m|[ノv]シ?)(?![A-Za-zァ-ヺ]))?
        | (?<![!-~])(?:\^_?\^;?|>_<|orz)(?![!-~]))
    | {LITERAL.pattern})""",
    re.VERBOSE,
)
# With a particle after it and nothing to lean on, it is a noun: [1]を参照, @taroが来た, ★が5つ.
_PARTICLE = re.compile(
    r" ?(?:[がのはにでともへ](?![ぁ-ん])|を|から|さん|です|でし|[がのはに][あいおなつ][いくりるっしけ])"
)
_BEFORE_NOUN = re.compile(r"(?:^|[\s、。「(がをはにのとでもや])$")

_NAME_PART = r"[^\s\0:、。!?「」()\[\]ぁ-ん]"
_TIME = r"(?:\d{2,4}[/-]\d\d?[/-]\d\d?\ )?\d\d?:\d\d(?::\d\d)?"
_TURN = rf"""(?:(?:[\[(]{_TIME}[\])]\ *|{_TIME}\ +(?![ぁ-ん~-]))?
    (?!\d+:|[a-z]+://|\w+::)
    (?P<speaker>[おご]?{_NAME_PART}{{1,12}}(?:\ {_NAME_PART}{{1,8}})?(?:さん|くん|ちゃん)?|[ぁ-ん]{{2,6}})
    (?:\ ?\([^()\n]{{1,12}}\))?\ ?:(?!(?<=\d:)\d|[/\\])
    | [\[(]{_TIME}[\])])"""
TURN = re.compile(rf"\ *{_TURN}", re.VERBOSE)
_NUMBER = "[\\d一二三四五六七八九十百]{1,5}"
_ARTICLE = rf"""第{_NUMBER}条(?:の{_NUMBER})?(?:\ ?\([^()\n]{{1,30}}\))?
    (?=\ +(?![第ぁ-ん\ 及又並若]|乃至) | \ +[こそ]の)"""
_LABEL = re.compile(
    rf"""(?:{_TURN} | {_ARTICLE}
    | (?:【[^】\n]{{1,30}}】|\[[^\]\n]{{1,12}}\](?!\()|〔[^〕\n]{{1,12}}〕|<[{JAPANESE}]{{1,12}}>)
      (?!{_PARTICLE.pattern.replace(" ", "[ ]")}|とは|[、。])
    | (?:[QA]|質?問|回?答)\d{{0,3}}[.。:)](?![A-Za-z\d]) | [QA問]\d{{1,3}}(?=\ [^ぁ-ん]))[\ \0]*+(?=[^\s\0])""",
    re.VERBOSE,
)


class Marker(NamedTuple):
    start: int
    end: int
    kind: str  # "note", "ruby", "tag", "emoji" or "emoticon"


def find_markers(text: str) -> Iterator[Marker]:
    """Outside code and URLs."""
    for match in _MARKER.finditer(text):
        start, end = match.span()
        if (kind := match.lastgroup) and kind != "ticks":
            may_be_noun = kind == "tag" or (kind != "ruby" and _BEFORE_NOUN.search(text[max(0, start - 1) : start]))
            if not (may_be_noun and _PARTICLE.match(text, end)):
                yield Marker(start, end, kind)


def skip_labels(text: str, start: int, end: int) -> tuple[int, str | None]:
    """Where a sentence goes on after any labels (【重要】, Q1., 第4条, 田中:), and the name among them."""
    speaker = None
    while label := _LABEL.match(text, start, end):
        start, speaker = label.end(), speaker or label["speaker"]
    return start, speaker
