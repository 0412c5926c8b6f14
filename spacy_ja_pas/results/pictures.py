"""Pictures: a Doc's frames and refinements as self-contained HTML."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from uuid import uuid4

from spacy.tokens import Doc, Span

from ..text.sentences import sentence_starts
from .frames import Argument, Frame
from .refinements import Refinement
from .relations import CASES, IN_JAPANESE
from .restoring import Insertion, insertions
from .storage import NotProcessedError

PAGE_START = """<!DOCTYPE html>
<html lang="ja"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>ja-pas</title><style>
.ja-pas { font: 16px/1.8 "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif; color: #1c2430;
  background: #fff; max-width: 56em; padding: .5em 1em; overflow-wrap: anywhere }
.ja-pas h2 { font-size: 1em; color: #566070 }
.ja-pas section { border-top: 1px solid #d8dde5; padding: .6em 0 }
.ja-pas p { margin: 0 0 .3em }
.ja-pas .text { font-size: 1.15em; white-space: pre-wrap }
.ja-pas .predicate { color: #0b4fa8; font-weight: bold }
.ja-pas .apart { margin-left: .2em }
.ja-pas .mention { border-bottom: 2px solid #9db4d3 }
.ja-pas :target { background: #ffe58a }
.ja-pas dl { display: grid; grid-template-columns: min(9em, 32%) 1fr; gap: .3em 1em; margin: .3em 0 0 1em }
.ja-pas dt, .ja-pas dd { margin: 0; padding: 0; float: none; width: auto }
.ja-pas dt small { display: inline-block }
.ja-pas small.negated { color: #b3261e; font-weight: bold }
.ja-pas small { color: #566070; font-weight: normal }
.ja-pas .argument { display: inline-block; margin: 0 .4em .2em 0; padding: 0 .5em; border-radius: .4em;
  color: inherit; text-decoration: none; border: 1px solid #9db4d3; background: #eef4fc }
.ja-pas .omitted { border: 1px dashed #b4600a; background: #fff6e8 }
.ja-pas del { background: #fde3e1; text-decoration: none }
.ja-pas ins { background: #d9f3dc; text-decoration: none }
</style></head><body>
"""
PAGE_END = "</body></html>\n"

_KINDS = {"overt": "", "dep": "", "intra_zero": "省略・文内", "exophora": "省略・文章外"}


class Html(str):
    """A string that Jupyter shows as a picture."""

    def _repr_html_(self) -> str:
        return str(self)


def render(doc: Doc) -> Html:
    """A whole page, with whichever of the two components' results the Doc has."""
    # Several pictures share one page in a notebook, so their anchors must differ.
    return Html(PAGE_START + render_body(doc, f"p{uuid4().hex[:8]}") + PAGE_END)


def render_body(doc: Doc, anchor: str, offset: int = 0, title: str = "") -> str:
    """Docs rendered with one `anchor`, each at its `offset`, link to one another."""
    results = {}
    for name in ("pas", "entities", "bridging", "refinements"):
        try:
            results[name] = doc._.get(name)
        except NotProcessedError:
            continue
    if not results:
        raise NotProcessedError("This Doc has been through neither 'ja_pas_context' nor 'ja_reorder_comma'.")
    frames, refinements = results.get("pas", ()), results.get("refinements", ())
    text = doc.text
    starts = [start for start, _ in sentence_starts(text)] or [0]
    marks: dict[int, list[tuple[int, int, str]]] = {}
    rows: dict[int, list[str]] = {}

    def sentence_at(at: int) -> int:
        return max(0, bisect_right(starts, at) - 1)

    def mark(span: Span | None, style: str = "mention") -> None:
        if span:
            marks.setdefault(sentence_at(span.start_char), []).append((span.start_char, span.end_char, style))

    def add(span: Span, row: str) -> None:
        rows.setdefault(sentence_at(span.start_char), []).append(row)

    named = set()  # mentions that an argument shows with their names
    for frame in frames:
        mark(frame.predicate, "predicate")
        add(frame.predicate, _frame(frame, anchor, offset))
        for argument in frame.arguments:
            mark(argument.span)
            if argument.span and not argument.distance:
                named.add(argument.span.end_char)
    for bridge in results.get("bridging", ()):
        if bridge.argument.kind not in ("overt", "dep"):  # 家の屋根 needs no picture
            mark(bridge.argument.span)
            add(bridge.span, _noun(bridge.span, "橋渡し", _argument(bridge.argument, anchor, offset)))
    for entity in results.get("entities", ()):
        for span in entity.mentions:
            if span.text != entity.name and span.end_char not in named:
                mark(span)
                add(
                    span, _noun(span, "共参照", f'<span class="argument"><small>=</small> {escape(entity.name)}</span>')
                )
    for sentence, own in groupby(insertions(doc) if frames else (), lambda insertion: insertion.frame.sentence):
        add(sentence, _restored(text, sentence, own))
    for refinement in refinements:
        add(refinement.span, _refinement(refinement))
    sections = (
        f'<section><p class="text">{"".join(_marked(text, start, end, marks.get(number, ()), anchor, offset))}</p>'
        f"<dl>{''.join(rows.get(number, ()))}</dl></section>\n"
        for number, (start, end) in enumerate(pairwise((*starts, len(text))))
    )
    heading = f"<h2>{escape(title)}</h2>" if title else ""
    # MathJax would otherwise typeset the user's dollar signs in a notebook.
    return f'<div class="ja-pas tex2jax_ignore mathjax_ignore" lang="ja">{heading}{"".join(sections)}</div>\n'


def _marked(
    text: str, start: int, end: int, marks: Sequence[tuple[int, int, str]], anchor: str, offset: int
) -> Iterator[str]:
    end = start + len(text[start:end].rstrip())
    cuts = sorted({start, end, *(min(max(at, start), end) for mark in marks for at in mark[:2])})
    predicates = [(a, b) for a, b, style in marks if style == "predicate"]
    joints = {a for a, _ in predicates} & {b for _, b in predicates}  # where two would read as one
    for first, last in pairwise(cuts):
        styles = " ".join(sorted({style for a, b, style in marks if a <= first < b}) + ["apart"] * (first in joints))
        piece = escape(text[first:last])
        yield f'<span id="{anchor}-{offset + first}" class="{styles}">{piece}</span>' if styles else piece


def _frame(frame: Frame, anchor: str, offset: int) -> str:
    marked = (
        name for name in (frame.voice, *frame.modality, frame.tense) if name and name not in ("active", "nonpast")
    )
    notes = " ".join(["名詞"] * frame.nominal + [IN_JAPANESE[name] for name in marked])
    in_order = sorted(frame.arguments, key=lambda argument: (CASES.index(argument.case), argument.start_char or 0))
    arguments = "".join(_argument(argument, anchor, offset) for argument in in_order)
    negation = '<small class="negated">否定</small> ' * frame.negated
    return f'<dt class="predicate">{escape(frame.lemma)} {negation}<small>{notes}</small></dt><dd>{arguments}</dd>'


def _argument(argument: Argument, anchor: str, offset: int) -> str:
    note = _KINDS.get(argument.kind, f"省略・{argument.distance}文前 ↑")
    text = argument.text if argument.name == argument.text else f"{argument.text} = {argument.name}"
    is_on_page = argument.start_char is not None and offset + argument.start_char >= 0
    link = f' href="#{anchor}-{offset + (argument.start_char or 0)}"' if is_on_page else ""
    case = argument.case if argument.active_case in (None, argument.case) else f"{argument.case}→{argument.active_case}"
    return (
        f'<a class="argument{" omitted" * bool(note)}"{link} title="{argument.kind} {argument.score:.2f}">'
        f"<small>{case}</small> {escape(text)} <small>{note}</small></a>"
    )


def _noun(span: Span, relation: str, chip: str) -> str:
    return f"<dt>{escape(span.text)} <small>{relation}</small></dt><dd>{chip}</dd>"


def _restored(text: str, sentence: Span, found: Iterable[Insertion]) -> str:
    parts, done = [], sentence.start_char
    for insertion in found:
        parts += [escape(text[done : insertion.at]), f"<ins>{escape(insertion.text)}</ins>"]
        done = insertion.at
    return f"<dt><small>省略の補完</small></dt><dd>{''.join(parts)}{escape(text[done : sentence.end_char])}</dd>"


def _refinement(refinement: Refinement) -> str:
    return (
        f"<dt><small>修正前</small></dt><dd><del>{escape(refinement.span.text)}</del></dd>"
        f"<dt><small>修正後</small></dt><dd><ins>{escape(refinement.replacement)}</ins><br>"
        f"<small>{escape(refinement.reason)}</small></dd>"
    )
