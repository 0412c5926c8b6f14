"""The rolling buffer: the previous sentences, who is being talked about, and who is talking."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from ..text.words import Word
from .base import EncodedSentence
from .grammar.animacy import AUTHOR, READER
from .phrases import Mention, Phrases


class Turn(NamedTuple):
    speaker: str | None = None
    listener: str | None = None
    is_named: bool = False  # whether results give these names

    def name_of(self, exophor: str | None) -> str | None:
        return {AUTHOR: self.speaker, READER: self.listener}.get(exophor or "") if self.is_named else None


@dataclass(eq=False, slots=True)
class Referent:
    """What the mentions of one entity share."""

    name: str
    rank: tuple[int, ...]  # how informative that name is
    last_mentioned: int  # the number of the sentence
    surname: str | None


@dataclass(eq=False, slots=True)
class BufferEntry:
    """One sentence. It points to no other, so none outlives the buffer."""

    phrases: Phrases
    encoded: EncodedSentence
    offset: int  # of its Doc, in all that has been read
    number: int
    turn: Turn
    referents: dict[int, Referent] = field(default_factory=dict)  # by node

    def nodes(self) -> list["Node"]:
        return [Node(self, at) for at in range(len(self.phrases.heads))]


class Node(NamedTuple):
    entry: BufferEntry
    at: int

    @property
    def word(self) -> Word:
        return self.entry.phrases.head_words[self.at]

    @property
    def mention(self) -> Mention:
        return self.entry.phrases.mention(self.at)

    @property
    def compound(self) -> list[Word]:
        """The words of its mention, up to its head."""
        sentence, head = self.entry.phrases.sentence, self.entry.phrases.heads[self.at]
        return sentence.words[min(head, self.mention.first) : head + 1]

    @property
    def referent(self) -> Referent | None:
        return self.entry.referents.get(self.at)


class Topic(NamedTuple):
    """A subject that a sentence leaves out, and that an earlier one mentions."""

    node: Node
    score: float


@dataclass
class RollingBuffer:
    """A Doc gets a new one, unless it belongs to a stream."""

    size: int
    characters_read: int = 0
    sentences_read: int = 0
    turn: Turn = field(default_factory=Turn)
    sentences: deque[BufferEntry] = field(init=False)
    topics: deque[Topic | None] = field(init=False)  # one for each of those sentences

    def __post_init__(self) -> None:
        self.sentences, self.topics = deque(maxlen=self.size), deque(maxlen=self.size)

    def far_topic(self, sentence: int) -> Topic | None:
        """The subject last left out, of those that this sentence's window no longer mentions."""
        for topic in filter(None, reversed(self.topics)):
            referent = topic.node.referent
            if (referent.last_mentioned if referent else topic.node.entry.number) < sentence - self.size:
                return topic
        return None

    def start_turn(self, speaker: str, is_named: bool, other: str | None) -> None:
        """The listener is whoever else spoke last or, failing that, `other`."""
        listener = self.turn.listener if speaker == self.turn.speaker else self.turn.speaker
        self.turn = Turn(speaker, listener or other, is_named)
