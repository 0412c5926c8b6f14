import re
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ja_pas.documents.findings import Suggestions
from spacy_ja_pas.documents.markdown import blocks, rendering
from spacy_ja_pas.documents.problems import InputError
from spacy_ja_pas.documents.refining import read_page, read_with, suggestions_for, units_of
from spacy_ja_pas.reorder.modes import MODES
from spacy_ja_pas.text.edits import Edit, replaced

BAD, GOOD = "五十歳を今年は迎える。", "今年は五十歳を迎える。"

# In each, @ stands for a sentence.
NOT_PROSE = [
    "# @",
    "> @",
    "> [!quote]\n> @",
    "```\n@\n```",
    "$$\nx = 1\n\n@\n$$",
    "式\n$$\nx\n\n@\n\n$$",
    "\\[\n\n@\n\n\\]",
    "\\begin{verbatim}\n\n@\n\n\\end{verbatim}",
    "{% highlight c %}\nif (x) {\n\n@\n\n    {% endhighlight %}",
    "{%- comment -%}\n\n@\n\n{%- endcomment -%}",
    "{{< highlight go >}}\n@\n{{< /highlight >}}",
    "{{% code %}}\n\n@\n\n{{% /code %}}",
    '{{< figure\n  caption="\n\n@\n\n" >}}',
    "{/*\n\n@\n\n*/}",
    "<%\n\n@\n\n%>",
    "%%\n\n@\n\n%%",
    "。<!--\n\n@\n\n-->",
    "export const text = `\n\n@\n\n`",
    "import A from './a' // @",
    "<CodeBlock>\n\n@\n\n</CodeBlock>",
    '<div class="mermaid">\n\n@\n\n</div>',
    ":::{code-block} text\n@\n:::",
    ":::\n@\n:::",
    "```{code-cell}\n@\n```",
    "/// html | pre\n@\n///",
    "!!! note\n\n        @",
    '=== "例"\n    @',
    ";;; ruby\n\n@\n\n;;;",
    "% @",
    "// @",
    "==@==",
    "%%@%%",
    "[[@]]",
    "\\(@\\)",
    "**@**次",
    "<!-- ja-pas: off -->\n\n@\n\n<!-- ja-pas: on -->",
]
PROSE = [
    "@",
    "- 雨だ。\n  @",
    "> [!NOTE]\n> @\n>\n> - @",
    "> [!tip] 題\n> 雨だ。\n> @",
    "雨だ。[^1]@\n\n[^1]: @",
    ":::message alert\n@\n:::",
    "::::details 題\n:::note[題]\n@\n:::\n::::",
    "::: {.callout-note}\n@\n:::",
    "```{note}\n@\n```",
    "/// tip\n@\n///",
    '!!! warning "題"\n\n    @',
    "{% note %}\n@\n{% endnote %}",
    "<details>\n\n@\n\n</details>",
    "::: package.module\n\n@",
    "`{% raw %}`と`$$`\n\n@\n\n`{% endraw %}`と`$$`",
    "値の $$ は番号だ。\n\n@",
    "**雨だ。** @<br>@",
    "50%のQ&Aだ。@5%だ。",
]
WHOLE = ["[設定](a.md)", "[a b](c)", "**資料**", "*図*", "`f(x)`", "$x+1$", "<kbd>Esc</kbd>", "~~旧**い**版~~"]
MARKERS = ["[^1]", "^[注です]", "<!-- 注 -->", "<sup>1</sup>", "[@sato]", "★"]
UNKNOWN = [
    "==強調==",
    "{{ name }}",
    "{% t 名 %}",
    "{漢字|かんじ}",
    "((注))",
    "++",
    "\\*",
    "&amp;",
    "<Icon/>",
    "![](a.png)",
    "[※1](#a)",
]


def read_prose(source, syntax, name):
    (prose,) = read_page(source, syntax, name).sections()
    return prose


def suggested_edits(nlp, source):
    page = read_page(source, "markdown", "a.md")
    return suggestions_for(page, units_of(page), partial(read_with, nlp)).sure


def refined(source, swap=(BAD[:7], GOOD[:7]), syntax="markdown"):
    """By a model that makes this one change wherever it reads the words."""

    def answer(text):
        places = re.finditer(re.escape(swap[0]), text)
        return Suggestions([Edit(*place.span(), swap[1], "reorder", 1, "") for place in places], [])

    page = read_page(source, syntax, "a.md")
    return replaced(source, suggestions_for(page, units_of(page), partial(map, answer)).sure)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("block", "expected"), [(b, BAD) for b in NOT_PROSE] + [(b, GOOD) for b in PROSE])
def test_only_prose_is_edited(block, expected, line_end):
    def page(around, inside):
        return f"{around}\n\n{block.replace('@', inside)}\n\n{around}\n".replace("\n", line_end)

    assert refined(page(BAD, BAD)) == page(GOOD, expected)


@pytest.mark.parametrize("length", [7, 40, 150])
def test_a_page_read_in_sections_is_the_same_page(monkeypatch, length):
    monkeypatch.setattr(blocks, "_SECTION_CHARACTERS", length)

    def page(prose, link):
        parts = [f"{prose}\n\n{block.replace('@', BAD)}" for block in NOT_PROSE[:20]]
        parts += [link, *(block.replace("@", prose) for block in PROSE[:12]), f"1. {prose}\n" * 9, "[五十歳]: a.md"]
        return f"---\n\n{BAD}\n\n{BAD}\n---\n" + "\n\n".join(parts)

    source = page(BAD, "[五十歳]を今年は迎える。")
    assert len(list(read_page(source, "markdown", "a.md").sections())) > 5
    assert refined(source) == page(GOOD, "今年は[五十歳]を迎える。")


@pytest.mark.parametrize("syntax", ["markdown", "text"])
def test_a_quotation_of_several_paragraphs_is_read_whole(monkeypatch, syntax):
    monkeypatch.setattr(blocks, "_SECTION_CHARACTERS", 20)
    quotation = f"「{BAD}\n\n{BAD}\n\n{BAD}」"
    units = units_of(read_page(f"雨だ。\n\n{quotation}\n\n風だ。\n雪だ。", syntax, "a"))
    assert [unit.text.strip() for unit in units if unit.text.strip()] == ["雨だ。", quotation, "風だ。", "雪だ。"]


def test_a_new_comma_is_of_the_kind_that_the_page_uses():
    assert refined("雨だが，行く。\n\nまず読む。", ("まず", "まず、")) == "雨だが，行く。\n\nまず，読む。"


@pytest.mark.parametrize("markup", WHOLE)
def test_markup_moves_whole_and_the_model_reads_its_words(markup):
    source = f"{markup}を私は読む。"
    words = read_prose(source, "markdown", "a.md").shown.strip().removesuffix("を私は読む。")
    assert re.fullmatch(r"\w+|｢.+｣", words)
    assert refined(source, (f"{words}を私は", f"私は{words}を")) == f"私は{markup}を読む。"


def test_links_with_the_same_words_are_not_mixed_up():
    swap = "資料を資料に", "資料に資料を"
    assert refined("[資料](a)を[資料](b)に足す。", swap) == "[資料](b)に[資料](a)を足す。"


def test_a_comma_goes_after_markup_and_never_into_it():
    assert refined("**まず**^[注]読む。", ("まず", "まず、")) == "**まず**^[注]、読む。"
    assert refined("**まず本を**読む。", ("まず", "まず、")) == "**まず本を**読む。"
    assert refined("C++では、読む。", ("C++では、", "C++では")) == "C++では読む。"


def test_an_emphasis_that_may_be_a_label_stays_first():
    assert refined(f"**重要**{BAD}", (f"重要{BAD[:7]}", "今年は重要五十歳を")) == f"**重要**{BAD}"


def test_plain_text_has_walls_too():
    source = f"{{{{name}}}}{BAD}\n=={BAD}==\n* {BAD}\n* {BAD}"
    assert refined(source, syntax="text") == source.replace(f"* {BAD}", f"* {GOOD}")


def test_nesting_is_checked_up_to_its_limit():
    def nested(depth):
        return "".join(f"{'  ' * level}- {BAD}\n" for level in range(depth)) + f"\n{BAD}"

    assert refined(nested(49)) == nested(49).replace(BAD, GOOD)
    with pytest.raises(InputError, match=r"a\.md:50: .* 49 levels"):
        refined(nested(50))


def test_a_thousand_links_in_a_paragraph():
    source = "".join(f"[五十歳]({number}.md)を今年は迎える。" for number in range(1000))
    assert refined(source) == "".join(f"今年は[五十歳]({number}.md)を迎える。" for number in range(1000))


def test_one_harmful_edit_does_not_make_the_others_cost_more(monkeypatch):
    parse, parsed = rendering.parse_inline, []
    monkeypatch.setattr(rendering, "parse_inline", lambda text, known: parsed.append(len(text)) or parse(text, known))
    # After a letter, this emphasis would be plain asterisks.
    source = "**「五十」歳**を今年は迎える。\n" + "「五十」歳を今年は迎える。\n" * 400
    result = refined(source, ("「五十」歳を今年は", "今年は「五十」歳を"))
    assert result == source.replace("\n「五十」歳を今年は", "\n今年は「五十」歳を")
    assert sum(parsed) < 10 * len(source)


def test_a_reason_is_that_of_the_rendered_text(pipeline):
    def reasons(source):
        nlp = pipeline("ja_reorder_comma", mode="rewrite")
        return [edit.reason for edit in suggested_edits(nlp, source)]

    (reason,) = reasons("[五十歳](https://example.com/a)を**今年**は迎える。")
    assert "五十歳を" in reason and [reason] == reasons(BAD)


def test_a_reason_quotes_a_title_as_it_is_written():
    prose = read_prose("[Go と Rust!](a.md)を私は読む。", "markdown", "a.md")
    start, end = len(prose.shown) - len(prose.shown.lstrip()), prose.shown.index("私は")
    phrase = prose.shown[start:end]
    (edit,) = prose.carry_back([Edit(start, end + 2, f"私は{phrase}", "reorder", 1, f"「{phrase}」が遠い。")])
    assert edit.reason == "「Go と Rust!を」が遠い。"


@st.composite
def pages(draw):
    """A page, and the stretches of it that must come back as they are."""
    blocks, kept = [], []
    for _ in range(draw(st.integers(1, 3))):
        sentence = ""
        for phrase in draw(st.permutations(["すぐに", "先週の会議で", "部長が配った資料を", "私は、"])):
            markup = draw(st.sampled_from(["", "", "", *WHOLE, *MARKERS, *UNKNOWN]))
            neighbours = f"{phrase[-1]}{markup}{'あの' if markup in UNKNOWN else ''}"
            sentence += f"{markup}の{phrase}" if markup in WHOLE else phrase[:-1] + neighbours
            kept.append(markup if markup in WHOLE or not markup else neighbours[: len(markup) + 2])
        other = draw(st.sampled_from(NOT_PROSE)).replace("@", BAD)
        blocks += [draw(st.sampled_from(PROSE[:11])).replace("@", f"{sentence}読みます。"), other]
        kept.append(other.removeprefix("式"))
    return "\n\n".join(blocks), kept


def assert_unharmed(source, kept, edits):
    result = replaced(source, edits)
    assert Counter(result.replace("、", "")) == Counter(source.replace("、", ""))
    assert [part for part in kept if part not in result] == []


@settings(max_examples=200)
@given(pages(), st.randoms(use_true_random=True))
def test_no_edit_whatever_harms_what_is_not_prose(page, random):
    prose = read_prose(page[0], "markdown", "a.md")
    edits, end = [], 0
    while (start := end + random.randrange(3)) < len(prose.shown) - 9:
        end = start + random.randrange(2, 8)
        text, cut = prose.shown[start:end], random.randrange(1, end - start)
        changes = text[cut:] + text[:cut], text + "、", text.replace("、", "")
        edits.append(Edit(start, end, random.choice(changes), "reorder", 1, ""))
    assert_unharmed(*page, list(prose.carry_back(edits)))


@pytest.mark.parametrize("mode", MODES)
@settings(max_examples=15)
@given(pages())
def test_no_mode_harms_what_is_not_prose(pipeline, mode, page):
    nlp = pipeline("ja_reorder_comma", mode=mode)
    assert_unharmed(*page, suggested_edits(nlp, page[0]))
