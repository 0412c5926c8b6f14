"""Which nouns are people, who is spoken of with respect, and which words stand for the speaker or the listener."""

import re

from ...text.words import Word

AUTHOR, READER = "著者", "読者"

_PERSONS = {
    **dict.fromkeys(
        "私 わたし わたくし あたし 僕 ぼく 俺 おれ 自分 私たち 私達 私ども 僕たち 僕ら 我々 われわれ".split(), AUTHOR
    ),
    **dict.fromkeys("あなた 貴方 君 きみ お前 おまえ あんた あなたたち".split(), READER),
}
_RESPECTED = re.compile(
    "(?:様|さま|さん|先生|教授|陛下|殿下|天皇|皇后|[社会部課所校院市町首]長|氏|[のるた]方|方々)$|^方$"
)
_ACTOR = re.compile(
    "[者人員長師生氏様客民士手主王帝官臣将相父母兄姉弟妹子娘孫妻夫親男女友達児婦僧敵彼誰皆甲乙丙犬猫熊鳥蚊蜂虫馬"
    "社省庁局党軍府隊団署ら]$|(?:さん|くん|ちゃん|さま|たち|ども|警察|家族|[作画門治]家|上司|部下|同僚|[先後]輩|仲間|泥棒|銀行|病院|学校"
    "|[員議協]会|機関|組織|企業|裁判所|スタッフ|ユーザー?|メンバー|チーム|ファン|みんな|女性|男性|少年|青年|大統領|知事|監督)$"
)


def person_of(text: str) -> str | None:
    """The exophor that a pronoun of the first or second person stands for."""
    return _PERSONS.get(text)


def can_act(text: str, head: Word | None) -> bool:
    """A person, an organisation or an animal. `head` is None for an exophor."""
    if head is None:
        return text != "不特定:物"
    return "人名" in head.tag or head.tag == "名詞-固有名詞-一般" or text in _PERSONS or bool(_ACTOR.search(text))


def is_respected(text: str) -> bool:
    return text == READER or bool(_RESPECTED.search(text))
