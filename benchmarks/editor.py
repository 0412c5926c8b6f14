"""How long the language server takes to answer, as a Markdown table.

usage: python benchmarks/editor.py PROSE_FOLDER
"""

import asyncio
import random
import sys
import time
from statistics import median

from lsprotocol import types
from prose import mixed_paragraphs
from pygls.lsp.client import LanguageClient

from spacy_ja_pas.training.figures import markdown_table

EDITS = 50


async def main(prose: str) -> None:
    client = LanguageClient("benchmark", "1")
    published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await client.start_io(sys.executable, "-m", "spacy_ja_pas", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))

    async def seconds(method: str, params: object) -> float:
        start = time.perf_counter()
        client.protocol.notify(method, params)
        await published.get()
        return time.perf_counter() - start

    async def measured(characters: int) -> tuple[str, str, str]:
        uri, paragraphs = f"untitled:{characters}", mixed_paragraphs(prose, characters)
        text = "\n\n".join(paragraphs)[:characters]
        item = types.TextDocumentItem(uri, "markdown", 0, text)
        opening = await seconds(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        chance, delays = random.Random(0), []
        for version in range(1, EDITS + 1):
            lines = text[: chance.randrange(len(text))].split("\n")
            at = types.Position(len(lines) - 1, len(lines[-1]))
            change = types.TextDocumentContentChangePartial(types.Range(at, at), "本")
            params = types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])
            delays.append(1000 * await seconds(types.TEXT_DOCUMENT_DID_CHANGE, params))
        return f"{len(text):,} characters", f"{opening:.1f} s", f"{median(delays):.0f} ms, {max(delays):.0f} ms"

    await measured(500)  # loads the model
    rows = [await measured(characters) for characters in (2_000, 20_000, 200_000)]
    print(*markdown_table(["File", "Opening", "An edit: median, longest"], rows), sep="\n")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
