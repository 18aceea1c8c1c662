"""A small client of the Language Server Protocol, for driving clangd."""

import json
import queue
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, Callable, Optional
from urllib.parse import unquote, urlparse

Json = Any
PATIENCE_SECONDS = 180


def apply_edits(text: str, edits: list[Json]) -> str:
    """Applies LSP text edits whose columns count characters."""
    lines = text.splitlines(keepends=True)

    def offset(position: Json) -> int:
        return sum(map(len, lines[: position["line"]])) + int(position["character"])

    for edit in sorted(edits, key=lambda edit: offset(edit["range"]["start"]), reverse=True):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        text = text[:start] + edit["newText"] + text[end:]
    return text


def is_linted(published: Json) -> bool:
    return bool(published.get("launchlintDone"))


class Server:
    """A running server, and the text of the documents that are open in it."""

    def __init__(
        self,
        command: list[str],
        root: Path,
        env: Optional[dict[str, str]] = None,
        initialize: Json = None,
    ) -> None:
        """The members of `initialize` replace those of the first request."""
        self.log = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            command, cwd=root, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=self.log,
        )
        self.messages: queue.Queue[Json] = queue.Queue()
        self.counter = 0
        self.versions: dict[Path, int] = {}
        self.told: list[str] = []
        self.texts: dict[Path, str] = {}
        threading.Thread(target=self.read, daemon=True).start()
        capabilities = {
            "general": {"positionEncodings": ["utf-32"]},
            "offsetEncoding": ["utf-32"],
            "textDocument": {
                "publishDiagnostics": {"relatedInformation": True},
                "codeAction": {"codeActionLiteralSupport": {}},
            },
        }
        first = {"rootUri": root.as_uri(), "capabilities": capabilities, **(initialize or {})}
        self.request("initialize", first)
        self.notify("initialized", {})

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, failure: Optional[type[BaseException]], *details: object) -> None:
        try:
            if not failure:
                self.request("shutdown", None)
                self.notify("exit", None)
                if self.process.wait(PATIENCE_SECONDS):
                    raise RuntimeError(f"the server failed as it ended:\n{self.errors()}")
        finally:
            self.process.kill()

    def errors(self) -> str:
        self.log.seek(0)
        return self.log.read().decode(errors="replace")[-8000:]

    def read(self) -> None:
        stream = self.process.stdout
        assert stream
        while header := stream.readline():
            stream.readline()
            self.messages.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self.messages.put(None)

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[Json], object]) -> Json:
        while message := self.messages.get(timeout=PATIENCE_SECONDS):
            if message.get("method") == "window/showMessage":
                self.told.append(message["params"]["message"])
            if wanted(message):
                return message
        raise RuntimeError(f"the server stopped:\n{self.errors()}")

    def notify(self, method: str, params: Json) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Json:
        self.counter += 1
        self.send({"id": self.counter, "method": method, "params": params})
        reply = self.wait_for(lambda m: m.get("id") == self.counter and "method" not in m)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def edit(self, path: Path, text: str, changes: Optional[list[Json]] = None) -> None:
        """Opens or changes a document, without saving it. The changes lead to that text."""
        self.counter += 1
        self.versions[path] = self.counter
        document: Json = {"uri": path.as_uri(), "version": self.counter}
        if path in self.texts:
            change: Json = {"contentChanges": changes or [{"text": text}], "wantDiagnostics": True}
            self.notify("textDocument/didChange", {"textDocument": document, **change})
        else:
            opened = {**document, "languageId": "cuda", "text": text}
            self.notify("textDocument/didOpen", {"textDocument": opened})
        self.texts[path] = text

    def published(self, path: Path, wanted: Callable[[Json], object] = bool) -> Json:
        """The next diagnostics of the document's present version that are as wanted."""
        return self.wait_for(
            lambda m: m.get("method") == "textDocument/publishDiagnostics"
            and m["params"].get("version") == self.versions[path]
            and wanted(m["params"])
        )["params"]

    def show(self, path: Path, text: Optional[str] = None) -> list[Json]:
        """Edits a document, and returns its diagnostics once the lint has added its own."""
        self.edit(path, path.read_text() if text is None else text)
        return list(self.published(path, is_linted)["diagnostics"])

    def save(self, path: Path) -> None:
        path.write_text(self.texts[path])
        self.notify("textDocument/didSave", {"textDocument": {"uri": path.as_uri()}})

    def hover(self, path: Path, line: int, column: int) -> str:
        place = {"line": line, "character": column}
        found = self.request(
            "textDocument/hover", {"textDocument": {"uri": path.as_uri()}, "position": place}
        )
        return str(found["contents"]["value"]) if found else ""

    def close(self, path: Path) -> None:
        del self.texts[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def quick_fixes(self, path: Path, diagnostic: Json) -> list[Json]:
        actions = self.request(
            "textDocument/codeAction",
            {
                "textDocument": {"uri": path.as_uri()},
                "range": diagnostic["range"],
                "context": {"diagnostics": [diagnostic]},
            },
        )
        return [action for action in actions if action.get("kind") == "quickfix"]

    def apply(self, path: Path, action: Json) -> list[Json]:
        """Applies a quick fix, and returns the diagnostics that remain in the document."""
        edits = dict(action["edit"]["changes"])
        own = edits.pop(path.as_uri(), [])
        for uri, others in edits.items():
            other = Path(unquote(urlparse(uri).path))
            self.show(other, apply_edits(self.texts.get(other) or other.read_text(), others))
        return self.show(path, apply_edits(self.texts[path], own))
