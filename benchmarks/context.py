"""What each size of the rolling buffer gives on dev. Run `spacy project run convert` first."""

from pathlib import Path

import spacy
from spacy.training import Corpus

files = sorted(Path("corpus/documents/dev").glob("*.spacy"))
print(
    f"| context_sentences | {' | '.join(f'{file.stem} all / zero' for file in files)} |\n|{'---|' * (len(files) + 1)}"
)
for size in (0, 1, 2, 3, 4, 8):
    nlp = spacy.blank("ja")
    nlp.add_pipe("ja_pas_context", config={"context_sentences": size})
    scores = (nlp.evaluate(list(Corpus(file)(nlp))) for file in files)
    cells = (f"{100 * score['pas_f']:.1f} / {100 * score['pas_zero_f']:.1f}" for score in scores)
    print(f"| {size} | {' | '.join(cells)} |")
