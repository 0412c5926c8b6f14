"""`ja-pas refine`."""

import os
import shutil
import sys
from argparse import Namespace
from contextlib import suppress
from functools import cache
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..documents.atomic import replacing
from ..documents.files import BOM, STDIN, display_name, find_files, read_whole
from ..documents.markdown import MarkdownProse
from ..documents.problems import InputError, Problems, printable
from ..documents.prose import Prose
from ..loading import load_pipeline
from ..results.streams import passages
from ..text.edits import Edit, replaced
from .reports import LINE_REPORTS, Finding, findings, json_report, unified_diff

_SUFFIXES = (".md", ".markdown", ".txt")


def run(options: Namespace, problems: Problems) -> bool:
    """Whether --check found anything."""
    settings = {"mode": options.mode, "min_score": options.min_score, "set_heads": False}
    pipeline = cache(lambda: load_pipeline(options.model, {"ja_reorder_comma": settings}))
    report = options.format or ("text" if options.check else None)
    found: list[Finding] = []
    names = list(find_files(options.files, _SUFFIXES, problems))
    if options.fix and STDIN in names:
        raise InputError("--fix needs files; without it, standard input is refined to standard output")
    if options.model:
        pipeline()  # a bad one is one error, not one for each file
    out = sys.stdout.buffer
    for name in tqdm(
        names, unit="file", delay=2, leave=False, disable=(sys.stdout.isatty() and not options.fix) or None
    ):
        with problems.reporting(display_name(name)):
            content, source, codec = read_whole(name, options.encoding)
            mark = BOM if source.startswith(BOM) else ""
            source = source[len(mark) :]
            is_text = options.syntax == "text" if options.syntax else name.lower().endswith(".txt")
            edits = _edits(pipeline(), Prose(source) if is_text else MarkdownProse(source))
            if report:
                new = list(findings(display_name(name), source, edits))
                found += new
                if report in LINE_REPORTS:
                    out.write("".join(map(LINE_REPORTS[report], new)).encode())
            elif not (options.diff or options.fix):
                out.write(replaced(source, edits).encode())
            elif edits:
                refined = _encoded(content, source, mark, edits, codec)
                if options.diff:
                    out.writelines(unified_diff(Path(os.path.relpath(name)).as_posix(), content, refined))
                else:
                    _replace_file(name, content, refined)
                    tqdm.write(f"{printable(name)}: {len(edits)} changed", file=sys.stderr)
            out.flush()
    if report == "json":
        out.write(json_report(found).encode())
    return bool(found)


def _edits(nlp: Language, prose: Prose) -> list[Edit]:
    shown = (
        Edit(offset + r.span.start_char, offset + r.span.end_char, r.replacement, r.kind, r.score, r.reason)
        for doc, offset, _ in passages(nlp, [prose.shown])
        for r in doc._.refinements
    )
    return list(prose.carry_back(shown))


def _encoded(content: bytes, source: str, mark: str, edits: list[Edit], codec: str) -> bytes:
    """Splices bytes, since CP932 has characters with two codes, which encoding the whole text again would unify."""
    spliced = []
    at, done = len(mark.encode(codec)), 0
    for edit in edits:
        start = at + len(source[done : edit.start].encode(codec))
        at, done = start + len(source[edit.start : edit.end].encode(codec)), edit.end
        spliced.append((start, at, edit.replacement.encode(codec)))
    refined = replaced(content, spliced)
    wanted = mark + replaced(source, edits)
    # An encoding with shift states cannot be spliced.
    return refined if refined.decode(codec, "replace") == wanted else wanted.encode(codec)


def _replace_file(name: str, before: bytes, after: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    path = Path(name).resolve()
    status = path.stat()
    if not os.access(path, os.W_OK):
        raise InputError(f"{name}: read-only; left as it is")
    with replacing(path) as draft:
        with draft.open("wb") as file:
            file.write(after)
            file.flush()
            os.fsync(file.fileno())
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(draft, status.st_uid, status.st_gid)
        shutil.copymode(path, draft)
        if path.read_bytes() != before:
            raise InputError(f"{name}: changed while it was being refined; left as it is")
