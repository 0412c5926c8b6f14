"""Score `Doc._.refined_text` and `Token.head` from raw text against gold arrangements."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, combinations, pairwise

from spacy.tokens import Doc
from spacy.training import Example

from ...reorder.draft import COMMAS
from ...results.refinements import refined_text_of
from ..figures import prf_checks, shares
from ..gold import Arrangement, marked

_WITHOUT_COMMAS = str.maketrans("", "", COMMAS)


def score_reorder(examples: Iterable[Example]) -> dict[str, float]:
    """docs/rewriting.md defines each figure."""
    pairs = ((example.predicted, Arrangement.of(example.reference)) for example in marked(examples, Arrangement))
    figures = shares(check for pair in pairs for check in checks(*pair))
    # `spacy evaluate` prints only the names that it knows.
    return {f"reorder_{name}": value for name, value in figures.items()} | (
        {"dep_uas": figures["dep"]} if "dep" in figures else {}
    )


def checks(doc: Doc, gold: Arrangement) -> Iterator[tuple[str, bool]]:
    text, output = doc.text, refined_text_of(doc)
    given = [text[start:end].rstrip(COMMAS) for start, end in pairwise((0, *gold.ends))]
    wanted = "".join(given[at] + "、" * gold.commas[at] for at in gold.order)
    in_order = without_commas(output) == without_commas(wanted)
    if gold.has_commas:
        yield ("sentence_punctuated" if gold.is_shuffled else "order_kept"), in_order
        if not gold.is_shuffled:
            yield "untouched", output == text
        return
    yield ("sentence" if gold.is_shuffled else "order_kept_bare"), in_order
    attachments = list(_attachments(doc, gold))
    yield from ((("dep" if gold.is_shuffled else "dep_clean"), hit) for hit in attachments)
    if in_order:
        ours, theirs = comma_places(output), comma_places(wanted)
        name = "comma" if gold.is_shuffled else "comma_insertion"
        for place in ours | theirs:
            yield from prf_checks(place in ours, place in theirs, (f"{name}_precision", f"{name}_recall", name))
    if gold.is_shuffled:
        yield "dep_sentence", all(attachments)
        places = _places([without_commas(given[at]) for at in gold.order], without_commas(output))
        yield from (("pair", in_order or first < second) for first, second in combinations(places[:-1], 2))


def _attachments(doc: Doc, gold: Arrangement) -> Iterator[bool]:
    home = [bisect_left(gold.ends, token.idx + len(token)) for token in doc]
    said = {home[t.i]: home[t.head.i] for t in doc if not t.is_punct and home[t.i] != home[t.head.i]}
    return (said.get(at) == head for at, head in enumerate(gold.heads[:-1]))


def without_commas(text: str) -> str:
    return text.translate(_WITHOUT_COMMAS)


def comma_places(text: str) -> set[int]:
    return set(accumulate(map(len, text.replace("，", "、").split("、")[:-1])))


def _places(parts: list[str], text: str) -> list[int]:
    """Where each part stands: longer ones claim their place first, and one that was cut is found by its start."""
    places = [0] * len(parts)
    for at in sorted(range(len(parts)), key=lambda at: -len(parts[at])):
        part = parts[at] if parts[at] in text else parts[at][:2]
        places[at] = text.find(part)
        text = text.replace(part, "\0" * len(part), 1)
    return places
