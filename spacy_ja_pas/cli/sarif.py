"""Findings as a SARIF 2.1.0 log, for code-scanning services."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..documents.files import absolute
from ..documents.findings import Finding
from ..reorder.rules.names import RULES

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def sarif_log(found: Sequence[Finding], is_complete: bool) -> dict[str, Any]:
    rules = [
        {"id": rule, **{key: {"text": defect} for key in ("shortDescription", "fullDescription", "help")}}
        for rule, defect in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "ja-pas", "version": version("spacy_ja_pas"), "rules": rules}},
        "invocations": [{"executionSuccessful": is_complete}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, found)),
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(found: Finding) -> dict[str, Any]:
    file = {"uri": _uri(found.file)}
    region = {
        "startLine": found.line,
        "startColumn": found.column,
        "endLine": found.line,
        "endColumn": found.end_column,
    }
    replacement = {"deletedRegion": region, "insertedContent": {"text": found.replacement}}
    return {
        "ruleId": found.rule,
        "level": "note" if found.hint else "warning",
        "message": {"text": _literal(f"{found.text} → {found.replacement}  {found.reason}")},
        "locations": [
            {"physicalLocation": {"artifactLocation": file, "region": {**region, "snippet": {"text": found.text}}}}
        ],
        "fixes": [{"artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}]}],
    }


def _uri(name: str) -> str:
    """Relative to the current folder where it can be, since a service looks for the file in its own checkout."""
    path, here = absolute(name), Path.cwd()
    return quote(path.relative_to(here).as_posix()) if path.is_relative_to(here) else path.as_uri()


def _literal(text: str) -> str:
    """In a message, brackets make a link and braces a placeholder."""
    return re.sub("[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))
