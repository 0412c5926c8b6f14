"""Have trained models label prose, in files that a second run finds and keeps."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from more_itertools import constrained_batches, interleave_longest, unique_everseen
from spacy.vocab import Vocab
from tqdm import tqdm

from ...loading import load_pipeline
from ...text.sentences import Sentence, split_segments, split_sentences
from ..corpora.convert import write_docs
from ..corpora.prose import prose_files, shuffled_prose
from ..corpora.readers import read_documents, untokenized
from ..gold import Annotation, SoftLabels
from .soft_labels import teach
from .trees import is_worth_parsing, own_trees, taught_trees

# So that one large file does not drown the others' styles.
_MOST_SENTENCES_A_FILE = 70_000
_EXCERPT_CHARACTERS = 280
_MOST_CHARACTERS_A_VERB = 22  # a excerpt of names and dates teaches little
_SHARD_CHARACTERS = 20_000


def label_prose(folder: str, parser: str, output: Path) -> None:
    """Writes the trees that `parser`'s ja_reorder_comma finds."""
    pipe = _pipe(parser, "ja_reorder_comma")
    weights = zlib.crc32(pipe.to_bytes())
    wanted = {output / f"{zlib.crc32(file.read_bytes(), weights):08x}.spacy": file for file in prose_files(folder)}
    for path, file in wanted.items():
        if not path.exists():
            sentences = islice(_distinct_sentences(file), _MOST_SENTENCES_A_FILE)
            _write(own_trees(pipe.network, tqdm(sentences, desc=file.name, unit="sentence", disable=None)), path)
    _remove_others(output, wanted)


def write_lessons(folder: str, corpus: Path, teacher: str, student: str, characters: int) -> None:
    """Writes the beliefs of `teacher`'s ja_pas_context to `corpus/lessons`, and its trees to `corpus/trees`.

    The files of prose and of training text take turns, until `characters` are labelled or none is left.
    """
    training = sorted((corpus / "documents" / "train").glob("*.spacy"))
    sources = [
        *(_shards(unique_everseen(_excerpts(file)), has_trees=False) for file in prose_files(folder)),
        *(_shards((text for text, _ in read_documents(file)), has_trees=True) for file in training),
    ]
    analyzer, reorderer = _pipe(teacher, "ja_pas_context"), _pipe(student, "ja_reorder_comma")
    weights = zlib.crc32(analyzer.to_bytes())
    wanted: list[Path] = []
    with tqdm(total=characters, unit="character", unit_scale=True, disable=None) as progress:
        for texts, has_trees in interleave_longest(*sources):
            name = f"{zlib.crc32(repr(texts).encode(), weights):08x}.spacy"
            wanted += [lessons := corpus / "lessons" / name, trees := corpus / "trees" / name]
            if not lessons.exists():
                texts.sort(key=len)  # for less padding
                taught = list(zip(texts, teach(analyzer.network, texts, analyzer.context_sentences), strict=True))
                _write([] if has_trees else taught_trees(reorderer.network, taught), trees)
                _write(taught, lessons)
            progress.update(size := sum(map(len, texts)))
            if (characters := characters - size) <= 0:
                break
    for output in ("lessons", "trees"):
        _remove_others(corpus / output, wanted)


def _pipe(pipeline: str, name: str) -> Any:
    return load_pipeline(None if pipeline == "bundled" else pipeline, {name: {}}).get_pipe(name)


def _distinct_sentences(file: Path) -> Iterator[Sentence]:
    sentences = (sentence for text in shuffled_prose(file) for sentence in split_sentences(text))
    return unique_everseen(filter(is_worth_parsing, sentences), lambda s: s.source[s.start : s.end])


def _excerpts(file: Path) -> Iterator[str]:
    for text in shuffled_prose(file):
        for excerpt in split_segments(split_sentences(text), _EXCERPT_CHARACTERS):
            own = text[excerpt[0].start : excerpt[-1].end]
            verbs = sum(word.pos in ("動詞", "形容詞") for sentence in excerpt for word in sentence.words)
            if len(own) <= min(_EXCERPT_CHARACTERS, verbs * _MOST_CHARACTERS_A_VERB):
                yield own


def _shards(texts: Iterable[str], *, has_trees: bool) -> Iterator[tuple[list[str], bool]]:
    for shard in constrained_batches(texts, _SHARD_CHARACTERS, strict=False):
        yield list(shard), has_trees


def _write(rows: Iterable[tuple[str, Annotation | SoftLabels]], path: Path) -> None:
    vocab = Vocab()
    write_docs((untokenized(vocab, *row) for row in rows), path)


def _remove_others(folder: Path, wanted: Iterable[Path]) -> None:
    for stale in set(folder.glob("*.spacy")).difference(wanted):
        stale.unlink()
