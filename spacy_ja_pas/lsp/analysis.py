"""Check an open document as the command checks a file, but have the model read only what has changed."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from more_itertools import constrained_batches
from spacy.language import Language

from ..documents.baselines import Baseline
from ..documents.findings import Suggestions, standing
from ..documents.pages import Page
from ..documents.refining import Unit, read_page, read_with, suggestions_for, units_of
from ..documents.settings import Settings, SettingsFinder
from ..loading import load_refiner

Result = TypeVar("Result")

_STEP_CHARACTERS = 1000  # an edit, here or in another document, waits for no more than this to be read
_MOST_SPARED = 3000


class Analysis(NamedTuple):
    page: Page
    units: list[Unit]
    found: Suggestions


@dataclass
class Memory:
    """The model's answers for one document's units, and where its baseline should be."""

    baseline: Path | None = None
    nlp: Language | None = None
    answers: dict[str, Suggestions] = field(default_factory=dict)

    def kept_for(self, nlp: Language, texts: Collection[str]) -> dict[str, Suggestions]:
        """Forgets the oldest that are not in use. Some are spared: a code fence hides the rest until it is closed."""
        known = self.answers if nlp is self.nlp else {}
        spared = [text for text in known if text not in texts][-_MOST_SPARED:]
        self.nlp, self.answers = nlp, {text: known[text] for text in (*spared, *texts) if text in known}
        return self.answers


class Analyst:
    """All work is done in one thread, in short steps, so that messages are read meanwhile and can cancel it."""

    def __init__(self, model: str | None, overrides: Mapping[str, Any]) -> None:
        self._model, self._overrides = model, overrides
        self._worker = ThreadPoolExecutor(1)

    async def work(self, step: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.wrap_future(self._worker.submit(step, *arguments))

    async def analyse(self, path: str, syntax: str, source: str, memory: Memory) -> Analysis:
        """Raises InputError or OSError for bad settings, or for a text that cannot be read."""
        settings, page, units = await self.work(self._read, path, syntax, source)
        if settings is None:
            return Analysis(page, units, Suggestions([], []))
        memory.baseline = settings.baseline
        nlp = await self.work(load_refiner, self._model, settings.mode, settings.min_score, settings.terms)
        texts = dict.fromkeys(unit.text for unit in units)
        answers = memory.kept_for(nlp, texts)
        unread = [text for text in texts if text not in answers]
        for batch in constrained_batches(unread, _STEP_CHARACTERS, strict=False):
            answers.update(zip(batch, await self.work(list, read_with(nlp, batch)), strict=True))
        return Analysis(page, units, await self.work(_standing, page, units, answers, settings))

    def _read(self, path: str, syntax: str, source: str) -> tuple[Settings | None, Page, list[Unit]]:
        finder = SettingsFinder(self._overrides)  # a new one, since the settings may have been edited
        page = read_page(source, syntax, path)
        return None if finder.excludes(path) else finder.settings_for(path), page, list(units_of(page))


def _standing(page: Page, units: list[Unit], answers: Mapping[str, Suggestions], settings: Settings) -> Suggestions:
    suggested = suggestions_for(page, units, lambda texts: map(answers.__getitem__, texts))
    path = settings.baseline
    baseline = _baseline(path, path.exists() and path.stat().st_mtime_ns) if path else None
    return standing(page, suggested, settings.ignore, baseline)


@lru_cache(maxsize=4)
def _baseline(path: Path, modified: int) -> Baseline:
    return Baseline(path)
