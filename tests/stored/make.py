"""Makes RELEASE.tar.xz: what a user of that release would have stored, with tiny networks, and its answers.

usage, in a checkout of the release: PYTHONPATH=. python make.py OUTPUT.tar.xz
"""

import random
import sys
import tarfile
import tempfile
from pathlib import Path

import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Example
from spacy_ja_pas.corpus.convert import convert_own, write_scrambled
from spacy_ja_pas.corpus.readers import read_documents
from spacy_ja_pas.corpus.scramble import written_sentences
from thinc.api import Adam, fix_random_seed

folder = Path(tempfile.mkdtemp())
convert_own("assets/sample", folder / "corpus", hold_out=True)
write_scrambled(folder / "corpus", "dev")
documents = read_documents(folder / "corpus/documents/dev")
sentences = [next(written_sentences(*document)) for document in documents]
shuffled = [s.arranged(s.shuffled(random.Random(0)), [False] * len(s.texts)) for s in sentences]

fix_random_seed(0)
nlp = spacy.blank("ja")
model = {"hidden": 8, "encoder": {"width": 16, "depth": 1}}
for name, golds, config in (("ja_pas_context", documents, {}), ("ja_reorder_comma", shuffled, {"mode": "rewrite"})):
    pipe = nlp.add_pipe(name, config={"model": model, **config})
    pipe.initialize(weights="random")
    for table in (pipe.network.encoder.embedding.grammar, pipe.network.encoder.embedding.spelling):
        table.weight.data.zero_()  # unused rows then take no room
    examples = [Example(nlp.make_doc(text), gold.attach(nlp.make_doc(text))) for text, gold in golds]
    optimizer = Adam(0.01)
    for _ in range(150):
        pipe.update(examples, sgd=optimizer)
nlp.to_disk(folder / "pipeline")

try:
    from spacy_ja_pas.pas.teaching import teach
except ImportError:
    print("This release has no lessons.")
else:
    text = documents[0][0]
    (lesson,) = teach(nlp.get_pipe("ja_pas_context").network, [text], 3)
    DocBin(store_user_data=True, docs=[lesson.attach(nlp.make_doc(text))]).to_disk(folder / "lessons.spacy")

docs = list(nlp.pipe(text for text, _ in documents + shuffled))
DocBin(store_user_data=True, docs=docs).to_disk(folder / "results.spacy")
answers = [
    {
        "text": doc.text,
        "frames": [frame.to_dict() for frame in doc._.pas],
        "refinements": [refinement.to_dict() for refinement in doc._.refinements],
        "refined_text": doc._.refined_text,
        "heads": [token.head.i for token in doc],
    }
    for doc in docs
]
scores = nlp.get_pipe("ja_pas_context").score(map(Example, docs, (g.attach(nlp.make_doc(t)) for t, g in documents)))
srsly.write_json(folder / "answers.json", {"docs": answers, "pas_f": scores["pas_f"]})
(folder / "pipe.pickle").write_bytes(srsly.pickle_dumps(nlp.get_pipe("ja_reorder_comma")))
with tarfile.open(sys.argv[1], "w:xz") as archive:
    archive.add(folder, ".")
