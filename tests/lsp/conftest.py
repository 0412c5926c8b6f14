import json
import os
import select
import threading
from itertools import count

import pytest

from spacy_ja_pas.lsp.analysis import Analyst
from spacy_ja_pas.lsp.server import Server


class Client:
    """Speaks the protocol by itself, so that the server's library is not its own judge."""

    def __init__(self, writing, reading, folder, capabilities):
        self.writing, self.reading, self.folder = writing, reading, folder
        self.ids, self.versions, self.notices = count(1), count(1), []
        self.request("initialize", processId=None, rootUri=folder.as_uri(), capabilities=capabilities)
        self.notify("initialized")

    def notify(self, method, **params):
        self.send(method=method, params=params or ({} if method == "initialized" else None))

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.writing.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.writing.flush()

    def receive(self):
        assert select.select([self.reading], [], [], 120)[0]
        headers = dict(line.split(b": ") for line in iter(self.reading.readline, b"\r\n"))
        body = b""
        while missing := int(headers[b"Content-Length"]) - len(body):
            body += self.reading.read(missing)
        return json.loads(body)

    def request(self, method, **params):
        self.send(id=(number := next(self.ids)), method=method, params=params or None)
        while (message := self.receive()).get("id") != number:
            self.notices.append(message)
        return message["result"]

    def published(self):
        while True:
            message = self.notices.pop(0) if self.notices else self.receive()
            if message["method"] == "textDocument/publishDiagnostics":
                return message["params"]

    def open(self, text, name="a.md", language="markdown"):
        self.document = {"uri": (self.folder / name).as_uri()}
        item = {**self.document, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)

    def change(self, *changes):
        document = {**self.document, "version": next(self.versions)}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def actions(self, diagnostic, **context):
        context = {"diagnostics": [diagnostic], **context}
        return self.request(
            "textDocument/codeAction", textDocument=self.document, range=diagnostic["range"], context=context
        )

    def apply(self, action):
        (edits,) = action["edit"]["changes"].values()
        self.change(*({"range": edit["range"], "text": edit["newText"]} for edit in reversed(edits)))
        return self.published()["diagnostics"]

    def hover(self, line, character):
        position = {"line": line, "character": character}
        return self.request("textDocument/hover", textDocument=self.document, position=position)


@pytest.fixture
def client_of(tmp_path):
    return lambda writing, reading, **capabilities: Client(writing, reading, tmp_path, capabilities)


@pytest.fixture
def connect(client_of):
    """Starts a server in a thread of this process."""
    started = []

    def connect(**capabilities):
        (server_in, client_out), (client_in, server_out) = os.pipe(), os.pipe()
        ends = [os.fdopen(client_out, "wb"), os.fdopen(client_in, "rb", 0)]
        ends += [os.fdopen(server_in, "rb"), os.fdopen(server_out, "wb")]
        thread = threading.Thread(target=Server(Analyst(None, {})).start_io, args=ends[2:], daemon=True)
        thread.start()
        started.append((thread, ends))
        return client_of(*ends[:2], **capabilities)

    yield connect
    for thread, ends in started:
        ends[0].close()
        thread.join(60)
        for end in ends:
            end.close()
