"""Have trained models label prose, in files that a second run finds and keeps."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import torch
from more_itertools import constrained_batches, interleave_longest, unique_everseen
from spacy.vocab import Vocab
from tqdm import tqdm

from ...loading import load_pipeline
from ...nn.pipe import BUNDLED
from ...text.sentences import Sentence, split_segments, split_sentences
from ..corpora.convert import write_docs
from ..corpora.prose import prose_files, shuffled_prose
from ..corpora.readers import read_documents, untokenized
from ..gold import Annotation, SoftLabels
from ..loop import use_gpu
from .negatives import hard_negatives
from .soft_labels import teach
from .trees import is_worth_parsing, parses_of, sure_trees

_EXCERPT_CHARACTERS = 280
_MOST_CHARACTERS_A_VERB = 40  # an excerpt of names and dates teaches little
_SHARD_CHARACTERS = 100_000

Labelled = Iterable[tuple[str, Annotation | SoftLabels]]


class _Shard(NamedTuple):
    label: Callable[[str, Sequence[str]], Labelled]
    model: str  # whose weights decide the labels
    texts: Sequence[str]


def write_trees(folder: str, parser: str, output: Path, characters: int, jobs: int = 1, gpu_id: int = -1) -> None:
    """Writes the trees that `parser`'s ja_reorder_comma finds in the prose."""
    shards = _taking_turns(map(shuffled_prose, prose_files(folder)), characters)
    _write_shards([_Shard(_trees, parser, texts) for texts in shards], output, jobs, gpu_id)


def write_lessons(
    folder: str, corpus: Path, teachers: Sequence[str], characters: int, jobs: int = 1, gpu_id: int = -1
) -> None:
    """Writes the beliefs of the teachers' ja_pas_context about the prose and the training text to `corpus/lessons`.

    The teachers take turns, so that a student learns their mean. Only the first gives its word vectors.
    """
    files = sorted((corpus / "documents" / "train").glob("*.spacy"))
    sources = [*map(shuffled_prose, prose_files(folder)), *([text for text, _ in read_documents(f)] for f in files)]
    shards = [
        _Shard(partial(_lessons, has_vectors=teacher == teachers[0]), teacher, texts)
        for texts, teacher in zip(_taking_turns(sources, characters), cycle(teachers))
    ]
    _write_shards(shards, corpus / "lessons", jobs, gpu_id)


def write_negatives(
    folder: str, student: str, teacher: str, output: Path, characters: int, jobs: int = 1, gpu_id: int = -1
) -> None:
    """Writes the sentences of the prose that `student`'s ja_reorder_comma might harm, with `teacher`'s trees."""
    shards = _taking_turns(map(shuffled_prose, prose_files(folder)), characters)
    _write_shards([_Shard(partial(_negatives, teacher), student, texts) for texts in shards], output, jobs, gpu_id)


def _taking_turns(sources: Iterable[Iterable[str]], characters: int) -> Iterator[Sequence[str]]:
    """Shards from each source in turn, so that a large one does not drown the others' styles."""
    shards = (constrained_batches(unique_everseen(texts), _SHARD_CHARACTERS, strict=False) for texts in sources)
    for texts in interleave_longest(*shards):
        yield texts
        if (characters := characters - sum(map(len, texts))) <= 0:
            return


def _write_shards(shards: list[_Shard], output: Path, jobs: int, gpu_id: int) -> None:
    """Removes whatever else the folder holds."""
    checksums = {model: _checksum(model) for model in {shard.model for shard in shards}}
    wanted = {output / f"{zlib.crc32(repr(s.texts).encode(), checksums[s.model]):08x}.spacy": s for s in shards}
    missing = sorted((item for item in wanted.items() if not item[0].exists()), key=lambda item: item[1].model)
    use_gpu(gpu_id)
    with ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (gpu_id,)) as pool:
        for _ in tqdm((pool.map if jobs > 1 else map)(_write, missing), total=len(missing), unit="file", disable=None):
            pass
    _pipe.cache_clear()
    for stale in set(output.glob("*.spacy")).difference(wanted):
        stale.unlink()


def _start_worker(gpu_id: int) -> None:
    torch.set_num_threads(1)
    use_gpu(gpu_id)


def _checksum(model: str) -> int:
    files = sorted((Path(model) if Path(model).is_dir() else BUNDLED).glob("*/*.safetensors"))
    return zlib.crc32(b"".join(file.read_bytes() for file in files), zlib.crc32(model.encode()))


def _write(item: tuple[Path, _Shard]) -> None:
    (path, shard), vocab = item, Vocab()
    write_docs((untokenized(vocab, *row) for row in shard.label(shard.model, shard.texts)), path)


@cache
def _pipe(pipeline: str, name: str) -> Any:
    return load_pipeline(None if pipeline == "bundled" else pipeline, {name: {}}).get_pipe(name)


def _trees(parser: str, texts: Sequence[str]) -> Labelled:
    return sure_trees(parses_of(_pipe(parser, "ja_reorder_comma").network, _sentences(texts)))


def _negatives(teacher: str, student: str, texts: Sequence[str]) -> Labelled:
    networks = {name: _pipe(name, "ja_reorder_comma").network for name in (student, teacher)}
    return hard_negatives(networks[student], networks[teacher], _sentences(texts))


def _sentences(texts: Sequence[str]) -> list[Sentence]:
    sentences = filter(is_worth_parsing, (sentence for text in texts for sentence in split_sentences(text)))
    distinct = unique_everseen(sentences, lambda sentence: sentence.source[sentence.start : sentence.end])
    return sorted(distinct, key=len)  # for less padding


def _lessons(teacher: str, texts: Sequence[str], *, has_vectors: bool) -> Labelled:
    pipe, excerpts = _pipe(teacher, "ja_pas_context"), sorted((e for text in texts for e in _excerpts(text)), key=len)
    return zip(excerpts, teach(pipe.network, excerpts, pipe.context_sentences, has_vectors), strict=True)


def _excerpts(text: str) -> Iterator[str]:
    for excerpt in split_segments(split_sentences(text), _EXCERPT_CHARACTERS):
        own = text[excerpt[0].start : excerpt[-1].end]
        verbs = sum(word.pos in ("動詞", "形容詞") for sentence in excerpt for word in sentence.words)
        if len(own) <= min(_EXCERPT_CHARACTERS, (1 + verbs) * _MOST_CHARACTERS_A_VERB):
            yield own
