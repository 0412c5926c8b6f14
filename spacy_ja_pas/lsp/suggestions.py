"""An analysis as the protocol's diagnostics and code actions."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lsprotocol import types

from ..text.edits import Edit
from .analysis import Analysis
from .positions import Text

SOURCE = "ja-pas"
FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.{SOURCE}"
QUICK_FIX = types.CodeActionKind.QuickFix.value


def diagnostics(analysis: Analysis, text: Text) -> list[types.Diagnostic]:
    mistakes = (error(text, *mistake) for mistake in analysis.page.directives.mistakes)
    return [*mistakes, *(_diagnostic(text, *suggestion) for suggestion in analysis.found.in_order())]


def error(text: Text, start: int, end: int, message: str) -> types.Diagnostic:
    return types.Diagnostic(text.range(start, end), message, types.DiagnosticSeverity.Error, source=SOURCE)


def _diagnostic(text: Text, edit: Edit, is_hint: bool) -> types.Diagnostic:
    severity = types.DiagnosticSeverity.Hint if is_hint else types.DiagnosticSeverity.Warning
    message = f"{edit.reason} → {edit.replacement}"
    return types.Diagnostic(text.range(edit.start, edit.end), message, severity, edit.rule, source=SOURCE)


def code_actions(
    analysis: Analysis,
    text: Text,
    asked: types.CodeActionParams,
    packed: Callable[[list[types.TextEdit]], types.WorkspaceEdit],
) -> Iterator[types.CodeAction]:
    """First those that apply a suggestion, then those that dismiss one, and last the one that applies all."""

    def action(title: str, edits: Sequence[Edit], kind: str = QUICK_FIX, **more: Any) -> types.CodeAction:
        changes = [types.TextEdit(text.range(edit.start, edit.end), edit.replacement) for edit in edits]
        return types.CodeAction(title, kind, edit=packed(changes), **more)

    def is_wanted(kind: str) -> bool:
        return not asked.context.only or any(f"{kind}.".startswith(only + ".") for only in asked.context.only)

    near = _near(analysis, text, asked) if is_wanted(QUICK_FIX) else []
    for edit, is_hint, shown in near:
        yield action(f"Change to 「{edit.replacement}」", [edit], diagnostics=[shown], is_preferred=not is_hint)
    for edit, _, shown in near:
        title = f"Dismiss {edit.rule} at 「{text.source[edit.start : edit.end]}」 with a comment"
        yield action(title, [analysis.page.dismissing(edit)], diagnostics=[shown])
    # A misspelt comment may have been meant to prevent a change.
    if (sure := analysis.found.sure) and not analysis.page.directives.mistakes:
        title = f"Apply all sure suggestions in this file ({len(sure)})"
        if is_wanted(FIX_ALL) and (near or asked.context.only):
            yield action(title, sure, FIX_ALL)
        elif near:
            yield action(title, sure)


def _near(analysis: Analysis, text: Text, asked: types.CodeActionParams) -> list[tuple[Edit, bool, types.Diagnostic]]:
    """Those that touch the range. If it is one diagnostic's, or the editor names some, those come first."""
    start, end = text.offset(asked.range.start), text.offset(asked.range.end)
    named = [(shown.range, shown.code) for shown in asked.context.diagnostics]
    near = [
        (edit, is_hint, _diagnostic(text, edit, is_hint))
        for edit, is_hint in analysis.found.in_order()
        if edit.start <= end and start <= edit.end
    ]
    return sorted(near, key=lambda one: ((one[2].range, one[2].code) not in named, one[2].range != asked.range, one[1]))
