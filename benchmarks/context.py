"""What each size of the rolling buffer gives on dev. Run `spacy project run convert` first."""

from pathlib import Path

import spacy
from spacy.training import Corpus

from spacy_ja_pas.training.figures import markdown_table

files = sorted(Path("corpus/documents/dev").glob("*.spacy"))


def row(size: int) -> list[object]:
    nlp = spacy.blank("ja")
    nlp.add_pipe("ja_pas_context", config={"context_sentences": size})
    scores = (nlp.evaluate(list(Corpus(file)(nlp))) for file in files)
    return [size, *(f"{100 * score['pas_f']:.1f} / {100 * score['pas_zero_f']:.1f}" for score in scores)]


header = ["context_sentences", *(f"{file.stem} all / zero" for file in files)]
print(*markdown_table(header, map(row, (0, 1, 2, 3, 4, 8))), sep="\n")
