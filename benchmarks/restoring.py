"""A seeded sample of what `restore` inserts, for reading, and the share of omissions that it restores.

usage: python benchmarks/restoring.py GENRE... [--sample 100] [--seed 0] [--min-score P] [--model trf]

A genre is a file of prose, or several joined by commas. The sample is divided equally among the genres.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from more_itertools import interleave_longest

from spacy_ja_pas import passages
from spacy_ja_pas.loading import load_pipeline
from spacy_ja_pas.results.restoring import MIN_SCORE, Insertion, insertions
from spacy_ja_pas.results.restoring.insertions import omitted
from spacy_ja_pas.training.corpora.prose import prose_documents

CHARACTERS_A_GENRE, LONGEST_DOCUMENT, CONTEXT = 200_000, 1500, 200


def texts_of(files: list[Path], seed: int) -> Iterator[str]:
    """Held-out documents, then others if those run out; of each, the first paragraphs, so none fills the sample."""
    room = CHARACTERS_A_GENRE
    for held_out in (True, False):
        documents = [document for file in files for document in prose_documents(file, held_out)]
        for text, *rest in random.Random(seed).sample(documents, len(documents)):
            while rest and len(text) + len(rest[0]) < LONGEST_DOCUMENT:
                text += "\n\n" + rest.pop(0)
            yield text
            if (room := room - len(text)) < 0:
                return


def in_context(text: str, insertion: Insertion) -> str:
    """From before its antecedent to the end of its sentence."""
    at, sentence = insertion.at, insertion.frame.sentence
    start = max(0, min(sentence.start_char - CONTEXT, (insertion.argument.start_char or at) - 30))
    return f"{text[start:at]}⟦{insertion.text}⟧{text[at : sentence.end_char]}".replace("\n\n", "¶")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("genres", nargs="+")
parser.add_argument("--sample", type=int, default=100)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--min-score", type=float, default=MIN_SCORE)
parser.add_argument("--model")
options = parser.parse_args()

nlp = load_pipeline(options.model, {"ja_pas_context": {}})
samples = []
print("| Genre | Sentences | Omissions | Restored | Of them, 私 |\n|---|---|---|---|---|")
for genre in options.genres:
    files = [Path(file) for file in genre.split(",")]
    name = " + ".join(file.name.partition(".")[0] for file in files)
    found, sentences, omissions, authors = [], 0, 0, 0
    for doc, *_ in passages(nlp, texts_of(files, options.seed)):
        sentences += len(list(doc.sents))
        # A referent counts once a sentence, since it is written in once.
        omissions += len({(f.sentence.start, a.name) for f in doc._.pas if not f.nominal for a in omitted(f)})
        for insertion in insertions(doc, options.min_score):
            found.append(f"[{name}] {in_context(doc.text, insertion)}")
            authors += bool(insertion.argument.exophor)
    print(f"| {name} | {sentences} | {omissions} | {len(found)} ({len(found) / max(1, omissions):.0%}) | {authors} |")
    samples.append(random.Random(options.seed).sample(found, len(found)))
for number, line in enumerate(sorted(islice(interleave_longest(*samples), options.sample)), 1):
    print(f"\n{number}. {line}")
