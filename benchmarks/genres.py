"""How much of each genre's well-written prose the default mode leaves alone.

usage: python benchmarks/genres.py PROSE_FOLDER [--show]
"""

import argparse
from pathlib import Path

import spacy
from prose import paragraphs_of

from spacy_ja_pas.training.corpora.prose import prose_files
from spacy_ja_pas.training.figures import markdown_table

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("prose")
parser.add_argument("--characters", type=int, default=100_000, help="of each file")
parser.add_argument("--show", action="store_true", help="print each change")
options = parser.parse_args()

nlp = spacy.blank("ja")
nlp.add_pipe("ja_reorder_comma")


def row(file: Path) -> list[object]:
    sentences = reordered = touched = hinted = 0
    for doc in nlp.pipe(paragraphs_of(file, options.characters)):
        refinements = doc._.refinements
        sentences += len(list(doc.sents))
        reordered += len({r.span.sent.start for r in refinements if r.kind == "reorder"})
        touched += len({r.span.sent.start for r in refinements})
        hinted += len({hint.span.sent.start for hint in doc._.hints})
        for r in refinements if options.show else ():
            before, after = doc[r.span.sent.start : r.span.start].text, doc[r.span.end : r.span.sent.end].text
            print(f"{r.rule} {r.score:.2f} {before}⟦{r.span.text} → {r.replacement}⟧{after}")
    kept, untouched = (100 - 100 * count / sentences for count in (reordered, touched))
    return [file.name, sentences, *(f"{share:.1f}" for share in (kept, untouched, 100 * hinted / sentences))]


header = ["File", "Sentences", "order_kept", "untouched", "hinted"]
print(*markdown_table(header, map(row, prose_files(options.prose))), sep="\n")
