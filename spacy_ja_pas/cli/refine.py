"""`ja-pas refine`."""

import os
import sys
from argparse import Namespace
from functools import cache
from pathlib import Path

from more_itertools import unique_everseen
from tqdm import tqdm

from ..documents.encodings import BOM, decode, encode_edited
from ..documents.files import STDIN, display_name, find_files, read_bytes
from ..documents.problems import InputError, reporting
from ..documents.prose import shifted
from ..documents.refining import SYNTAX_BY_SUFFIX, read_prose, suggested_edits, syntax_of
from ..documents.saving import save
from ..loading import load_pipeline
from ..text.edits import replaced
from .messages import Problems, say
from .reports import LINE_REPORTS, Finding, findings, json_report, unified_diff


def run(options: Namespace, problems: Problems) -> bool:
    """Whether --check found anything."""
    settings = {"mode": options.mode, "min_score": options.min_score, "set_heads": False}
    pipeline = cache(lambda: load_pipeline(options.model, {"ja_reorder_comma": settings}))
    report = options.format or ("text" if options.check else None)
    found: list[Finding] = []
    paths = list(find_files(options.files, SYNTAX_BY_SUFFIX, problems.report))
    if options.fix and STDIN in paths:
        raise InputError("--fix needs files; without it, standard input is refined to standard output")
    if options.diff:
        paths = list(unique_everseen(paths, os.path.realpath))  # a patch cannot change a file twice
        root = _patch_root(paths)
    if options.model:
        pipeline()  # a bad one is one error, not one for each file
    out = sys.stdout.buffer
    for path in tqdm(
        paths, unit="file", delay=2, leave=False, disable=(sys.stdout.isatty() and not options.fix) or None
    ):
        name = display_name(path)
        with reporting(name, problems.report):
            syntax = options.syntax or ("markdown" if path == STDIN else syntax_of(name))
            content = read_bytes(path)
            text, codec = decode(content, options.encoding, name)
            source = text.removeprefix(BOM)
            prose = read_prose(source, syntax, name)
            edits = suggested_edits(pipeline(), prose)
            if report:
                new = list(findings(name, source, edits))
                found += new
                if report in LINE_REPORTS:
                    out.write("".join(map(LINE_REPORTS[report], new)).encode())
            elif not (options.diff or options.fix):
                out.write(replaced(source, edits).encode())
            elif edits:
                refined = encode_edited(content, codec, [shifted(edit, len(text) - len(source)) for edit in edits])
                if options.diff:
                    out.writelines(unified_diff(Path(path).resolve().relative_to(root).as_posix(), content, refined))
                else:
                    save(path, content, refined)
                    say(f"{name}: {len(edits)} changed")
            out.flush()
    if report == "json":
        out.write(json_report(found).encode())
    return bool(found)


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
