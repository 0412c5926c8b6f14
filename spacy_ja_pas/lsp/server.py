"""The protocol's messages. Each version of a document has one analysis, which the next version cancels."""

import asyncio
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import cast

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import PyglsError
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from ..documents.problems import InputError
from ..documents.refining import SYNTAX_BY_SUFFIX
from ..documents.settings import SETTINGS_FILES
from .analysis import Analysis, Analyst, Memory
from .hover import described, frame_at
from .positions import Text
from .suggestions import FIX_ALL, QUICK_FIX, SOURCE, code_actions, diagnostics, error

_SYNTAX_BY_LANGUAGE = {"markdown": "markdown", "plaintext": "text", "text": "text"}


@dataclass
class _Document:
    uri: str
    path: str
    syntax: str
    text: Text
    version: int
    memory: Memory = field(default_factory=Memory)
    analysis: asyncio.Task[Analysis | None] = field(init=False)


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """In place of pygls's own, which alters the positions to fit its idea of lines."""
        _changed(cast(Server, self._server), params)


class Server(LanguageServer):
    def __init__(self, analyst: Analyst) -> None:
        super().__init__(SOURCE, version("spacy_ja_pas"), protocol_cls=_Protocol)
        self.is_shut_down = False
        self.analyst = analyst
        self.documents: dict[str, _Document] = {}
        self._watched: set[str] = set()
        self.feature(types.INITIALIZED)(_watch_settings)
        self.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_settings_changed)
        self.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))(_code_actions)
        self.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
        self.feature(types.SHUTDOWN)(_shut_down)

    def watch(self, *names: str) -> None:
        """Asks the editor to say when a file of one of these names changes."""
        new = [name for name in names if name not in self._watched]
        if new and get_capability(self.client_capabilities, "workspace.did_change_watched_files.dynamic_registration"):
            self._watched.update(new)
            watchers = [types.FileSystemWatcher(f"**/{name}") for name in new]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            watching = types.Registration(new[0], types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(types.RegistrationParams([watching]))

    def begin(self, document: _Document) -> None:
        document.analysis = asyncio.create_task(self._publish(document))

    def begin_again(self, document: _Document) -> None:
        """A cancelled task stops at its next await, and `_publish` has none after the analysis."""
        document.analysis.cancel()
        self.begin(document)

    async def _publish(self, document: _Document) -> Analysis | None:
        text, analysis = document.text, None
        try:
            analysis = await self.analyst.analyse(document.path, document.syntax, text.source, document.memory)
            shown = diagnostics(analysis, text)
        except (InputError, OSError) as problem:
            shown = [error(text, 0, 0, str(problem))]
        except Exception as fault:  # the last version's diagnostics must not stay
            self.report_server_error(fault, PyglsError)
            shown = []
        if baseline := document.memory.baseline:
            self.watch(baseline.name)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, shown, document.version))
        return analysis

    async def analysed(self, uri: str) -> tuple[_Document, Text, Analysis] | None:
        """The document as it is now; None if it changes before its analysis is done."""
        if not (document := self.documents.get(uri)):
            return None
        text = document.text
        while text is document.text and not document.analysis.done():
            await asyncio.wait([document.analysis])
        if text is document.text and not document.analysis.cancelled() and (analysis := document.analysis.result()):
            return document, text, analysis
        return None


def _watch_settings(ls: Server, _: types.InitializedParams) -> None:
    ls.watch(*SETTINGS_FILES)


def _settings_changed(ls: Server, _: types.DidChangeWatchedFilesParams) -> None:
    for document in ls.documents.values():
        ls.begin_again(document)


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    _forget(ls, item.uri)
    # An unsaved document has the workspace's settings.
    path = to_fs_path(item.uri) or str(Path(ls.workspace.root_path or "", "untitled"))
    syntax = SYNTAX_BY_SUFFIX.get(Path(path).suffix.lower())
    # Editors call any format that they do not know plain text.
    if not syntax and (item.language_id == "markdown" or not Path(path).suffix):
        syntax = _SYNTAX_BY_LANGUAGE.get(item.language_id)
    if syntax:
        text = Text(item.text, ls.workspace.position_encoding or "utf-16")
        ls.documents[item.uri] = _Document(item.uri, path, syntax, text, item.version)
        ls.begin(ls.documents[item.uri])


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := ls.documents.get(params.text_document.uri):
        for change in params.content_changes:
            document.text = document.text.changed(change)
        document.version = params.text_document.version
        ls.begin_again(document)


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    _forget(ls, params.text_document.uri)
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


def _forget(ls: Server, uri: str) -> None:
    if document := ls.documents.pop(uri, None):
        document.analysis.cancel()


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (analysed := await ls.analysed(params.text_document.uri)):
        return []
    document, text, analysis = analysed

    def packed(edits: list[types.TextEdit]) -> types.WorkspaceEdit:
        """With the version if the editor takes one, so that it can refuse an edit to a text that has changed."""
        if get_capability(ls.client_capabilities, "workspace.workspace_edit.document_changes"):
            versioned = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
            return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(versioned, edits)])
        return types.WorkspaceEdit({document.uri: edits})

    actions: list[types.CodeAction] = await ls.analyst.work(list, code_actions(analysis, text, params, packed))
    return actions if text is document.text else []


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if not (analysed := await ls.analysed(params.text_document.uri)):
        return None
    document, text, analysis = analysed
    hovered = await ls.analyst.work(frame_at, analysis, text.offset(params.position))
    if not hovered or text is not document.text:
        return None
    markdown = "markdown" in (get_capability(ls.client_capabilities, "text_document.hover.content_format") or ())
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    return types.Hover(
        types.MarkupContent(kind, described(hovered.frame, markdown=markdown)), text.range(*hovered.range)
    )


def _shut_down(ls: Server, _: None) -> None:
    ls.is_shut_down = True
    for uri in list(ls.documents):
        _forget(ls, uri)
