import re

import pytest

from spacy_ja_pas import NotProcessedError, render


def test_omitted_arguments_are_marked_and_linked_to_their_antecedent(nlp):
    page = render(nlp("太郎はパンを買った。家で食べた。"))
    anchor = re.search(r'<a class="argument omitted" href="#([\w-]+)"[^>]*><small>ガ</small> 太郎', page)[1]
    assert re.search(f'<span id="{anchor}"[^>]*>太郎</span>', page)
    assert page._repr_html_() == page
    assert not re.search("<script|<link|src=|https?:", page)


def test_active_cases_negation_and_restored_sentences(nlp):
    page = render(nlp("この寺は住民によって再建されなかった。"))
    assert "<small>ガ→ヲ</small> 寺" in page and ">否定<" in page
    assert "<ins>太郎は</ins>家で" in render(nlp("太郎はパンを買った。家で食べた。"))


def test_every_link_has_its_anchor(nlp):
    page = render(nlp("駅前に古い寺がある。境内は広い。青葉電機の社長が来た。同社は屋根の修理を引き受けた。"))
    links = set(re.findall(r'href="#([\w-]+)"', page))
    assert links and links <= set(re.findall(r' id="([\w-]+)"', page))


def test_before_and_after(pipeline, hard):
    doc = pipeline("ja_reorder_comma")(hard)
    (refinement,) = doc._.refinements
    assert f"<del>{refinement.span.text}</del>" in render(doc) and f"<ins>{refinement.replacement}</ins>" in render(doc)


def test_text_stays_text(nlp):
    page = render(nlp('<img src=x onerror="a()">を猫が<b>食べた</b>。'))
    assert "<img" not in page and "<b>" not in page and "&lt;" in page


def test_unprocessed_doc(nlp):
    with pytest.raises(NotProcessedError):
        render(nlp.make_doc("雨だ。"))
