"""What a mode does to well-written sentences, and to the same sentences with one slip put in.

usage: python benchmarks/harm.py corpus/documents/test [--mode MODE] [--model trf]
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language

from spacy_ja_pas.loading import load_pipeline
from spacy_ja_pas.text.edits import replaced
from spacy_ja_pas.training.corpora.readers import read_documents
from spacy_ja_pas.training.corpora.scramble import WrittenSentence, written_sentences
from spacy_ja_pas.training.figures import shares
from spacy_ja_pas.training.reorder.metrics import comma_places, without_commas

Checks = Iterator[tuple[str, bool]]


def written(sentence: WrittenSentence) -> str:
    return sentence.arranged(range(len(sentence.texts)), sentence.commas)[0]


def fits_tree(sentence: WrittenSentence, text: str) -> bool:
    """Whether some order of each head's dependents spells the text."""

    def rests(text: str, siblings: frozenset[int]) -> set[str]:
        """What may be left of the text once these subtrees are taken off its end."""
        found = set() if siblings else {text}
        for at in siblings:
            if text.endswith(own := without_commas(sentence.texts[at])):
                dependents = frozenset(other for other, bunsetsu in enumerate(sentence.tree) if bunsetsu.head == at)
                for rest in rests(text.removesuffix(own), dependents):
                    found |= rests(rest, siblings - {at})
        return found

    return "" in rests(text, frozenset([len(sentence.texts) - 1]))


def as_written(nlp: Language, sentences: list[WrittenSentence]) -> Checks:
    for sentence, doc in zip(sentences, nlp.pipe(map(written, sentences)), strict=True):
        output = without_commas(doc._.refined_text)
        is_reordered = output != without_commas(doc.text)
        yield "reordered", is_reordered
        yield "broken", is_reordered and not fits_tree(sentence, output)
        yield "untouched", doc._.refined_text == doc.text
        yield "hinted", bool(doc._.hints)


def with_a_phrase_moved(nlp: Language, sentences: list[WrittenSentence], rng: random.Random) -> Checks:
    pairs = [(s.arranged(s.with_one_phrase_moved(rng), s.commas)[0], written(s)) for s in sentences]
    for doc, original in nlp.pipe((pair for pair in pairs if pair[0] != pair[1]), as_tuples=True):
        hinted = [replaced(doc.text, [(h.span.start_char, h.span.end_char, h.replacement)]) for h in doc._.hints]
        hits = [without_commas(text) == without_commas(original) for text in (doc._.refined_text, *hinted)]
        yield "restored", hits[0]
        yield "offered", any(hits)


def with_a_comma_dropped(nlp: Language, sentences: list[WrittenSentence], rng: random.Random) -> Checks:
    pairs = []
    for sentence in (sentence for sentence in sentences if any(sentence.commas)):
        dropped = rng.choice([at for at, comma in enumerate(sentence.commas) if comma])
        commas = [comma and at != dropped for at, comma in enumerate(sentence.commas)]
        pairs.append((sentence.arranged(range(len(commas)), commas)[0], written(sentence)))
    for doc, original in nlp.pipe(pairs, as_tuples=True):
        if without_commas(doc._.refined_text) == without_commas(original):
            wanted, made = (comma_places(text) ^ comma_places(doc.text) for text in (original, doc._.refined_text))
            yield from (("comma_recall", place in made) for place in wanted)
            yield from (("comma_precision", place in wanted) for place in made)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("documents", type=Path)
parser.add_argument("--mode", default="careful")
parser.add_argument("--model")
options = parser.parse_args()

nlp = load_pipeline(options.model, {"ja_reorder_comma": {"mode": options.mode, "set_heads": False}})
sentences = [sentence for document in read_documents(options.documents) for sentence in written_sentences(*document)]
rng = random.Random(0)
checks = as_written(nlp, sentences), with_a_phrase_moved(nlp, sentences, rng), with_a_comma_dropped(nlp, sentences, rng)
print(f"sentences {len(sentences)}")
for name, share in shares(check for part in checks for check in part).items():
    print(f"{name} {100 * share:.2f}")
