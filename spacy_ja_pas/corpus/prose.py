"""Parse unlabelled prose with a trained model. Its order and commas are its authors'; only the trees are guesses."""

import gzip
import json
import random
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import torch
from tqdm import tqdm

from ..gold import Annotation, Bunsetsu
from ..loading import load_pipeline
from ..nn.batching import bounded_batches
from ..reorder.analysis import Analysis, analyse
from ..reorder.component import Reorderer
from ..reorder.draft import Draft
from ..reorder.network import ActionScorer, Trait
from ..text.sentences import split_sentences
from .convert import decoded, write_docs
from .knp import CorpusError
from .readers import untokenized

_HELD_OUT_EVERY = 20
# So that one large file does not drown the others' styles.
_MOST_SENTENCES_A_FILE = 70_000
_LENGTHS = range(12, 111)
_LEAST_SURE_ARC = 0.4


def read_prose(file: Path, *, held_out: bool) -> Iterator[str]:
    """A text file is one text. JSON Lines has a document a line, {"id", "paragraphs"}, and some are held out."""
    try:
        if file.suffix == ".txt":
            yield from [] if held_out else [decoded(file.read_bytes(), str(file))]
            return
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
            for document in (json.loads(line) for line in lines if line.strip()):
                if (zlib.crc32(str(document["id"]).encode()) % _HELD_OUT_EVERY == 0) == held_out:
                    yield from document["paragraphs"]
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise CorpusError(f'{file}: not UTF-8 JSON Lines of "id" and "paragraphs": {error!r}') from error


def prose_files(folder: str) -> list[Path]:
    files = [file for suffix in ("txt", "jsonl", "jsonl.gz") for file in Path(folder).rglob(f"*.{suffix}")]
    if not folder or not files:
        raise CorpusError(f"no *.txt, *.jsonl or *.jsonl.gz file in {folder!r}; name a folder with --vars.prose")
    return sorted(files)


def label_prose(folder: str, teacher: str, output: Path) -> None:
    """Writes a DocBin for each file that has none yet for this content and teacher, and removes any other."""
    nlp = load_pipeline(None if teacher == "bundled" else teacher, {"ja_reorder_comma": {}})
    pipe = cast(Reorderer, nlp.get_pipe("ja_reorder_comma"))
    weights = zlib.crc32(pipe.to_bytes())
    wanted = {output / f"{zlib.crc32(file.read_bytes(), weights):08x}.spacy": file for file in prose_files(folder)}
    for stale in set(output.glob("*.spacy")) - set(wanted):
        stale.unlink()
    for path, file in wanted.items():
        if not path.exists():
            write_docs((untokenized(nlp.vocab, *row) for row in _labelled(pipe.network, file)), path)


def _labelled(network: ActionScorer, file: Path) -> Iterator[tuple[str, Annotation]]:
    texts = list(read_prose(file, held_out=False))
    random.Random(0).shuffle(texts)
    seen: set[str] = set()

    def drafts() -> Iterator[Draft]:
        for text in tqdm(texts, desc=file.name, unit="text", disable=None):
            for sentence in split_sentences(text):
                own = text[sentence.start : sentence.end]
                if len(seen) == _MOST_SENTENCES_A_FILE:
                    return
                if len(own) in _LENGTHS and sentence.words[-1].text == "。" and own not in seen:
                    seen.add(own)
                    yield Draft.of(sentence)

    for batch in bounded_batches(drafts(), len):
        with torch.inference_mode():
            _, analyses = analyse(network, batch, read_commas=True)
        yield from (_annotated(a) for a in analyses if len(a) > 2 and min(a.head_chances) >= _LEAST_SURE_ARC)


def _annotated(analysis: Analysis) -> tuple[str, Annotation]:
    sentence, first = analysis.draft.sentence, analysis.start(0)
    edges = [*(analysis.start(at) - first for at in range(len(analysis))), sentence.end - first]
    tree = []
    for at, traits in enumerate(analysis.traits):
        role = "" if traits[Trait.FIXED] > 0.5 else "adnominal" if traits[Trait.ADNOMINAL] > 0.5 else "adverbial"
        tree.append(Bunsetsu(edges[at], edges[at + 1], analysis.heads[at], role, traits[Trait.VERBAL] > 0.5))
    return sentence.source[first : sentence.end], Annotation([], [], [tree])
