"""Write annotated documents as DocBins for training and `spacy evaluate`."""

import random
from collections.abc import Iterable, Iterator, Mapping
from multiprocessing import Pool
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from ...documents.atomic import replacing
from ...documents.encodings import BOM, decode
from ...documents.problems import InputError
from ...results.relations import RELATIONS
from ..gold import Annotation, Arrangement, Document
from .archives import CORPORA, Corpus, read_archive
from .knp import CorpusError, read_knp
from .mainichi import files_by_split, merged_layers, one_variant
from .ntc import read_ntc
from .readers import read_documents
from .scramble import evaluation_pairs, written_sentences

_HELD_OUT_EVERY = 10


def convert(archives: Path, output: Path, *, knp: str = "", ntc: str = "", kyoto: str = "") -> None:
    """The public corpora or, in their place, a licensed one; and the user's own KNP files for training."""
    if ntc and (knp or kyoto):
        raise CorpusError("the NAIST corpus has the cases of the active voice, so it cannot be mixed with KNP files")
    convert_own(knp, output, hold_out=False)
    if ntc:
        for split, files in files_by_split(ntc, ".ntc").items():
            articles = (read_ntc(decoded(file.read_bytes(), str(file)), str(file)) for file in one_variant(files))
            _write(articles, output / "documents" / split / "ntc.spacy")
    elif kyoto:
        for split, files in files_by_split(kyoto, ".knp").items():
            documents = _documents({str(file): file.read_bytes() for file in files}, False, f"kyoto {split}")
            _write(merged_layers(documents), output / "documents" / split / "kyoto.spacy")
    else:
        for corpus in CORPORA:
            _convert_public(corpus, archives, output)
    public = {corpus.name for corpus in CORPORA}
    for unwanted in {"ntc", "kyoto", *public} - ({"ntc"} if ntc else {"kyoto"} if kyoto else public):
        for file in output.glob(f"documents/*/{unwanted}.spacy"):
            file.unlink()
    for split in ("dev", "test"):
        write_scrambled(output, split)


def _convert_public(corpus: Corpus, archives: Path, output: Path) -> None:
    for split, files in read_archive(corpus, corpus.archive_in(archives)).items():
        path = output / "documents" / split / f"{corpus.name}.spacy"
        is_current = path.exists() and read_documents(path)[0][1].relations == len(RELATIONS)
        if not is_current:
            _write(_documents(files, split == "train", f"{corpus.name} {split}"), path)


def convert_own(folder: str, output: Path, *, hold_out: bool) -> None:
    """A user's KNP files; with no folder, those of an earlier run are forgotten."""
    train, dev = (output / "documents" / split / "own.spacy" for split in ("train", "dev"))
    if not folder:
        train.unlink(missing_ok=True)
        return
    files = {str(file): file.read_bytes() for file in sorted(Path(folder).rglob("*.knp"))}
    if not files:
        raise CorpusError(f"no *.knp file under {folder}")
    documents = list(_documents(files, True, folder))
    if hold_out:
        _write(documents[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY], dev)
        del documents[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    _write(documents, train)


def write_scrambled(output: Path, split: str) -> None:
    """The fixed shuffles of held-out documents on which `ja_reorder_comma` is scored."""
    rng = random.Random(0)
    documents = read_documents(output / "documents" / split)
    sentences = [sentence for document in documents for sentence in written_sentences(*document)]
    rng.shuffle(sentences)  # so that the first few hundred are a fair sample
    pairs = (pair for sentence in sentences for pair in evaluation_pairs(sentence, rng))
    _write(pairs, output / "scrambled" / f"{split}.spacy")


def _documents(files: Mapping[str, bytes], training: bool, label: str) -> Iterator[Document]:
    # Real text has parentheticals, but far fewer than Wikipedia's openings. Scores leave them out by convention.
    parentheticals = [training and number % 2 == 0 for number in range(len(files))]
    with Pool() as pool:
        read = pool.imap(_read_file, zip(files, files.values(), parentheticals, strict=True), chunksize=8)
        for documents in tqdm(read, total=len(files), desc=label, unit="file", disable=None):
            yield from documents


def _read_file(job: tuple[str, bytes, bool]) -> list[Document]:
    name, content, parentheticals = job
    return list(read_knp(decoded(content, name), name, parentheticals=parentheticals))


def decoded(content: bytes, name: str) -> str:
    try:
        return decode(content, None, name)[0].removeprefix(BOM)
    except InputError as error:
        raise CorpusError(str(error)) from error


def _write(rows: Iterable[tuple[str, Annotation | Arrangement]], path: Path) -> None:
    nlp = spacy.blank("ja")
    write_docs((gold.attach(nlp.make_doc(text)) for text, gold in rows), path)


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    """The file appears whole or not at all, so an interrupted conversion can be resumed."""
    with replacing(path) as scratch:
        DocBin(attrs=["ORTH"], store_user_data=True, docs=docs).to_disk(scratch)
