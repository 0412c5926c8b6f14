"""Words that only point back, and what each may point to."""

import re
from collections.abc import Sequence

from ...text.words import Word
from .animacy import can_act

_ANAPHOR = re.compile("(?:同|当|本|弊|両|この|その).{1,2}$|[こそあ](?:れ|こ|ちら)|彼|自[分身ら]|もの$|こと$")
_SAME = re.compile("同(氏|容疑者|被告|選手|議員|[社行店校大市町村県府国省庁局党署誌紙書法会団線駅島]|協会|委員会|病院)")
_PERSON = re.compile("(?:氏|さん|容疑者|被告|選手|議員|[社会市町]長|首相|大統領|知事|教授|監督)$")
_COMPANY = re.compile("(?:社|[電重]機|[工産興]業|商事|物産|製[作薬鉄菓]所?|鉄道?|航空|自動車|食品|電力|[A-Zァ-ー]{2})$")
_ENDINGS = {"行": ("銀行",), "大": ("大学", "大"), "校": ("校", "学園", "学院"), "紙": ("新聞", "紙")}


def is_anaphor(text: str, head: Word) -> bool:
    return head.pos == "代名詞" or bool(_ANAPHOR.match(text))


def kind_named_again(text: str) -> str | None:
    """社 for 同社: such a word always has an antecedent, and says what kind of thing it is."""
    return match[1] if (match := _SAME.fullmatch(text)) else None


def is_of_kind(kind: str, text: str, compound: Sequence[Word], *, is_subject: bool) -> bool:
    if text.startswith("同") or text == kind:
        return text == "同" + kind
    is_person = bool(_PERSON.search(text)) or "人名" in compound[-1].tag
    if _PERSON.fullmatch(kind):
        return is_person and (kind == "氏" or text.endswith(kind))
    if kind == "社":
        is_name = compound[-1].tag == "名詞-固有名詞-一般" or bool(_COMPANY.search(text))
        return not is_person and is_name and (is_subject or can_act(text, compound[-1]))
    return text.endswith(_ENDINGS.get(kind, kind)) or (kind == "国" and compound[-1].tag.endswith("地名-国"))
