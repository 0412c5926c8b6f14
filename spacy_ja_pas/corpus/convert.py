"""Write annotated documents as DocBins for training and `spacy evaluate`."""

import random
from collections.abc import Iterable, Iterator, Mapping
from multiprocessing import Pool
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from ..gold import Annotation
from .archives import Corpus, read_archive
from .knp import CorpusError, read_knp
from .readers import read_documents
from .scramble import evaluation_pairs, written_sentences


def convert_corpus(corpus: Corpus, archives: Path, output: Path) -> None:
    for split, files in read_archive(corpus, corpus.archive_in(archives)).items():
        path = output / split / f"{corpus.name}.spacy"
        if not path.exists():
            _convert(files, f"{corpus.name} {split}", path, training=split == "train")


def convert_folder(folder: Path, path: Path) -> None:
    files = {str(file): file.read_bytes() for file in sorted(folder.rglob("*.knp"))}
    if not files:
        raise CorpusError(f"no *.knp file under {folder}")
    _convert(files, str(folder), path, training=True)


def _documents(files: Mapping[str, bytes], training: bool, label: str) -> Iterator[tuple[str, Annotation]]:
    # Real text has parentheticals, but far fewer than Wikipedia's openings. Scores leave them out by convention.
    parentheticals = [training and number % 2 == 0 for number in range(len(files))]
    with Pool() as pool:
        read = pool.imap(_read_file, zip(files, files.values(), parentheticals, strict=True), chunksize=8)
        for documents in tqdm(read, total=len(files), desc=label, unit="file", disable=None):
            yield from documents


def _read_file(job: tuple[str, bytes, bool]) -> list[tuple[str, Annotation]]:
    name, content, parentheticals = job
    try:
        knp = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CorpusError(f"{name}:{line}: not UTF-8; convert the file first") from error
    return list(read_knp(knp, name, parentheticals=parentheticals))


def _convert(files: Mapping[str, bytes], label: str, path: Path, training: bool) -> None:
    nlp = spacy.blank("ja")
    write_docs((annotation.attach(nlp.make_doc(text)) for text, annotation in _documents(files, training, label)), path)


def write_scrambled(documents: Path, path: Path) -> None:
    """The fixed shuffles of held-out documents on which `ja_reorder_comma` is scored."""
    nlp, rng = spacy.blank("ja"), random.Random(0)
    sentences = [sentence for document in read_documents(documents) for sentence in written_sentences(*document)]
    rng.shuffle(sentences)  # so that the first few hundred are a fair sample
    pairs = (pair for sentence in sentences for pair in evaluation_pairs(sentence, rng))
    write_docs((arrangement.attach(nlp.make_doc(text)) for text, arrangement in pairs), path)


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    """The file appears whole or not at all, so an interrupted conversion can be resumed."""
    content = DocBin(attrs=["ORTH"], store_user_data=True, docs=docs).to_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)
