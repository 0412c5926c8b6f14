"""`ja-pas refine`."""

import os
import sys
from argparse import Namespace
from bisect import bisect_right
from functools import partial
from pathlib import Path

from more_itertools import unique_everseen
from spacy.language import Language
from tqdm import tqdm

from ..documents.baselines import Baseline
from ..documents.files import STDIN, absolute, display_name, find_files
from ..documents.findings import Suggestions, findings, standing
from ..documents.ignored import GitIgnores
from ..documents.pages import Page
from ..documents.problems import InputError, reporting
from ..documents.prose import line_starts
from ..documents.refining import SYNTAX_BY_SUFFIX, read_page, read_with, suggestions_for, syntax_of, units_of
from ..documents.saving import save
from ..documents.settings import Settings, SettingsFinder
from ..documents.sources import Source
from ..loading import load_refiner
from ..text.edits import Edit
from .interactive import Interview
from .messages import Problems, say, wants_colour
from .options.refining import action_of
from .reports import Report, unified_diff
from .summary import Summary, counted


def run(options: Namespace, problems: Problems) -> bool:
    """Whether --check found anything."""
    return _Run(options, problems).all_files()


class _Run:
    def __init__(self, options: Namespace, problems: Problems) -> None:
        self.options, self.problems = options, problems
        self.action = action_of(options)
        baseline = absolute(options.baseline) if options.baseline else None
        self.finder = SettingsFinder({"mode": options.mode, "min_score": options.min_score, "baseline": baseline})
        self.baselines: dict[Path, Baseline] = {}
        self.report = Report(options.format or "text", colour=wants_colour(sys.stdout))
        self.summary = Summary()
        self.interview = Interview()
        self.out = sys.stdout.buffer

    def all_files(self) -> bool:
        paths = self._paths()
        # Bad settings stop the run before it has changed anything, and are one error, not one for each file.
        jobs = [(path, self._settings(path)) for path in paths]
        self.patch_root = _patch_root(list(map(self._place, paths))) if self.action == "diff" else Path()
        if self.options.model and jobs:
            self._pipeline(jobs[0][1] or Settings())
        is_watched = self.action == "interactive" or (sys.stdout.isatty() and self.action in ("print", "check", "diff"))
        for path, settings in tqdm(jobs, unit="file", delay=2, leave=False, disable=is_watched or None):
            with reporting(self._name(path), self.problems.report):
                if settings:
                    self._one_file(path, settings)
                else:
                    self._pass_over(path)
                self.out.flush()
            if self.interview.is_over:
                break
        self._finish()
        return self.action == "check" and self.summary.sure > 0

    def _paths(self) -> list[str]:
        git = GitIgnores()

        def skips(searched: Path, path: Path) -> bool:
            return git.ignore(searched, path) or self.finder.excludes(path)

        paths = list(find_files(self.options.files, SYNTAX_BY_SUFFIX, self.problems.report, skips))
        if self.action in ("fix", "interactive") and STDIN in paths:
            raise InputError(f"--{self.action} needs files; without it, standard input is refined to standard output")
        # A patch cannot change a file twice.
        return paths if self.action == "print" else list(unique_everseen(paths, os.path.realpath))

    def _place(self, path: str) -> str:
        return (self.options.stdin_filename or path) if path == STDIN else path

    def _name(self, path: str) -> str:
        return display_name(self._place(path))

    def _settings(self, path: str) -> Settings | None:
        """None for an excluded file. Reads the baseline."""
        if self._place(path) != STDIN and self.finder.excludes(self._place(path)):
            return None
        settings = self.finder.settings_for(self._place(path))
        if settings.baseline and settings.baseline not in self.baselines:
            self.baselines[settings.baseline] = Baseline(settings.baseline, may_be_new=self.action == "baseline")
        if self.action == "baseline" and not settings.baseline:
            raise InputError(
                f"{self._name(path)}: --update-baseline needs --baseline FILE, or `baseline` in the settings"
            )
        return settings

    def _pipeline(self, settings: Settings) -> Language:
        return load_refiner(self.options.model, settings.mode, settings.min_score, settings.terms)

    def _pass_over(self, path: str) -> None:
        self.summary.excluded += 1
        if self.action == "print":  # an editor that pipes its text through must get it back
            self.out.writelines(Source(path, self.options.encoding, self._name(path)).in_utf8([]))

    def _one_file(self, path: str, settings: Settings) -> None:
        name = self._name(path)
        syntax = self.options.syntax or ("markdown" if self._place(path) == STDIN else syntax_of(name))
        source = Source(path, self.options.encoding, name, keep_bytes=self.action in ("diff", "fix", "interactive"))
        page = read_page(source.text, syntax, name)
        baseline = self.baselines[settings.baseline] if settings.baseline else None
        found = self._suggestions(page, settings, None if self.action == "baseline" else baseline)
        if self.action == "check":
            self.out.writelines(self.report.add(findings(page, found)))
        elif self.action == "baseline":
            if baseline and not page.directives.mistakes:
                baseline.record(name, page.source, found.sure)
        elif self.action == "print":
            self.out.writelines(source.in_utf8(found.sure))
        elif self.action == "interactive":
            self._change(path, source, *self.interview.chosen(page, found))
        else:
            self._change(path, source, found.sure, [])

    def _suggestions(self, page: Page, settings: Settings, baseline: Baseline | None) -> Suggestions:
        lines = line_starts(page.source) if page.directives.mistakes else ()
        for mistake in page.directives.mistakes:
            self.problems.report(f"{page.name}:{bisect_right(lines, mistake.start)}: {mistake.message}")
        self.summary.files += 1
        if page.directives.mistakes and self.action != "check":  # one may have been meant to prevent a change
            return Suggestions([], [])
        suggested = suggestions_for(page, units_of(page), partial(read_with, self._pipeline(settings)))
        found = standing(page, suggested, settings.ignore, baseline)
        if not self.options.hints:
            found = found._replace(hints=[])
        self.summary.sure += len(found.sure)
        self.summary.files_with_sure += bool(found.sure)
        self.summary.hints += len(found.hints)
        self.summary.put_aside += len(suggested.sure) - len(found.sure)
        return found

    def _change(self, path: str, source: Source, edits: list[Edit], comments: list[Edit]) -> None:
        if not (edits or comments):
            return
        if self.action == "diff":
            name = Path(self._place(path)).resolve().relative_to(self.patch_root).as_posix()
            self.out.writelines(unified_diff(name, source.content, source.edited(edits)))
        else:
            save(path, source.content, source.edited(sorted([*edits, *comments])))
            counts = {"changed": len(edits), "dismissed": len(comments)}
            say(f"{self._name(path)}: " + ", ".join(f"{count} {what}" for what, count in counts.items() if count))
            self.summary.changes += len(edits)
            self.summary.files_changed += bool(edits)
            self.summary.put_aside += len(comments)

    def _finish(self) -> None:
        if self.action == "check":
            self.out.write(self.report.closing(is_complete=not self.problems.count))
            self.out.flush()
            say(self.summary.of_check())
        elif self.action == "baseline":
            for path, baseline in self.baselines.items():
                say(f"{display_name(os.path.relpath(path))} now has {counted(baseline.save(), 'finding')}.")
        elif self.action in ("fix", "interactive"):
            say(self.summary.of_fix())


def _patch_root(paths: list[str]) -> Path:
    """The nearest folder, from the current one up, that holds all the files: git follows no link and no `..`."""
    here = Path.cwd().resolve()
    files = [Path(os.path.realpath(path)) for path in paths]
    for folder in (here, *here.parents):
        if all(file.is_relative_to(folder) for file in files):
            if folder != here:
                say(f"ja-pas: some files lie outside the current folder, so apply this patch in {folder}")
            return folder
    raise InputError("--diff needs files on the current drive")
