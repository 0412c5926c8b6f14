"""Write a token as a morpheme line of JUMAN's format."""

from spacy.tokens import Token

from ..documents.problems import printable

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
WIDENED = str.maketrans(' "<>@', "　”＜＞＠")
_DEMONSTRATIVES = {
    form: f"指示詞 7 {kind}"
    for kind, endings in (
        ("名詞形態指示詞 1", "れ こ ちら っち"),
        ("連体詞形態指示詞 2", "の んな"),
        ("副詞形態指示詞 3", "う"),
    )
    for form in (first + ending for first in "こそあど" for ending in endings.split())
} | {"あそこ": "指示詞 7 名詞形態指示詞 1"}


def morpheme_line(token: Token) -> str:
    levels = token.tag_.split("-")
    prefixes = ("-".join(levels[:length]) for length in range(len(levels), -1, -1))
    part_of_speech = next(_PARTS_OF_SPEECH[prefix] for prefix in prefixes if prefix in _PARTS_OF_SPEECH)
    if token.text in _DEMONSTRATIVES and levels[0] in ("代名詞", "連体詞", "副詞"):
        part_of_speech = _DEMONSTRATIVES[token.text]
    elif (
        token.lemma_ in ("だ", "です")
        and levels[0] == "助動詞"
        and token.i
        and token.nbor(-1).tag_.startswith(("名詞", "代名詞", "接尾辞-名詞的"))
    ):
        part_of_speech = "判定詞 4 * 0"
    surface = surface_of(token)
    return f"{surface} {surface} {printable(token.lemma_).translate(WIDENED) or surface} {part_of_speech} * 0 * 0 NIL"


def surface_of(token: Token) -> str:
    return printable(token.text).translate(WIDENED)
