"""The entities of a text of any length, without holding them all in memory."""

import json
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import IO, Any

from .entities import Link, entity_dicts


class EntityGatherer:
    """Any link may reach far back, so no entity is complete before the end. Until then the links wait in a file."""

    def __init__(self, scratch: IO[str]) -> None:
        self._scratch = scratch
        self._antecedent_starts = array("q")

    def add(self, links: Iterable[Link]) -> None:
        """In text order."""
        for link in links:
            print(json.dumps(link), file=self._scratch)
            self._antecedent_starts.append(link.antecedent[0])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """As `entity_dicts` gives them, from one stretch of text after another that no later link reaches into."""
        reaches = array("q", accumulate(reversed(self._antecedent_starts), min))
        stretch: list[Link] = []
        last_start = 0
        self._scratch.seek(0)
        for line, reach in zip(self._scratch, reversed(reaches), strict=True):
            if reach > last_start:
                yield from entity_dicts(stretch)
                stretch = []
            mention, antecedent, name = json.loads(line)
            stretch.append(Link(tuple(mention), tuple(antecedent), name))
            last_start = max(last_start, mention[0])
        yield from entity_dicts(stretch)
