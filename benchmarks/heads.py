"""Token-level attachment on a Universal Dependencies treebank, before and after `ja_reorder_comma`.

usage: python benchmarks/heads.py ja_gsd-ud-dev.conllu.gz
"""

import gzip
import sys

import spacy
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_ja_pas.training.figures import markdown_table


def gold_docs(path: str) -> list[Doc]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    docs, vocab = [], Vocab()
    for block in blocks:
        rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
        docs.append(
            Doc(
                vocab,
                words=[row[1] for row in rows],
                spaces=["SpaceAfter=No" not in row[9] for row in rows],
                heads=[int(row[6]) - 1 if row[6] != "0" else at for at, row in enumerate(rows)],
                deps=[row[7] for row in rows],
            )
        )
    return docs


def row(name: str, docs: list[Doc], gold: list[Doc]) -> list[str]:
    examples = [Example(doc, reference) for doc, reference in zip(docs, gold, strict=True)]
    scores = Scorer.score_deps(
        examples, "dep", getter=lambda token, _: token.dep_.partition(":")[0].lower(), ignore_labels=["punct"]
    )
    return [name, *(f"{100 * scores[figure]:.1f}" for figure in ("dep_uas", "dep_las"))]


if __name__ == "__main__":
    gold = gold_docs(sys.argv[1])
    ginza = spacy.load("ja_ginza", exclude=["ner"])
    parsed = list(ginza.pipe(doc.text for doc in gold))
    blank = spacy.blank("ja")
    reorder = blank.add_pipe("ja_reorder_comma")
    rows = [
        row("ja_ginza", parsed, gold),
        row("ja_ginza, then ja_reorder_comma", list(reorder.pipe(parsed)), gold),
        row('blank("ja"), then ja_reorder_comma', list(blank.pipe(doc.text for doc in gold)), gold),
    ]
    print(*markdown_table(["Pipeline", "UAS", "LAS"], rows), sep="\n")
