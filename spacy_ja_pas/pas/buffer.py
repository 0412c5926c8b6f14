"""The rolling buffer of previous sentences."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from .base import EncodedSentence
from .phrases import Phrases


class BufferEntry(NamedTuple):
    phrases: Phrases
    encoded: EncodedSentence
    offset: int  # of its Doc, in all that the reader has read


@dataclass
class RollingBuffer:
    """What one reader remembers. A Doc gets a new one, unless it belongs to a stream."""

    size: int
    characters_read: int = 0
    sentences: deque[BufferEntry] = field(init=False)

    def __post_init__(self) -> None:
        self.sentences = deque(maxlen=self.size)
