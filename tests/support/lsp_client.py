"""An editor's side of the Language Server Protocol, for tests and benchmarks."""
import json
import queue
import re
import subprocess
import threading
from typing import Any, Callable

URI = "file:///nowhere/piece.petri"
PATIENCE = 60


def position(text: str, index: int) -> dict[str, int]:
    lines = re.split("\r\n|\r|\n", text[:index])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def index_of(text: str, at: dict[str, int]) -> int:
    start = [0, *(found.end() for found in re.finditer("\r\n|\r|\n", text))][at["line"]]
    units = text[start:start + at["character"]].encode("utf-16-le")[:2 * at["character"]]
    return start + len(units.decode("utf-16-le"))


class Refused(Exception):
    def __init__(self, error: Any) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    """Holds one document, whose text it keeps in step with the server's."""

    def __init__(self, *command: str, uri: str = URI) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.text, self.version, self.asked = uri, "", 0, 0
        self.arrivals: queue.Queue[Any] = queue.Queue()
        self.unclaimed: list[Any] = []
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stream:
            while header := stream.readline():
                stream.readline()
                self.arrivals.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self.arrivals.put(None)

    def write(self, raw: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(raw)
        self.process.stdin.flush()

    def frame(self, body: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, parameters: Any = None, **more: Any) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": parameters, **more}
        self.frame(json.dumps(message, ensure_ascii=False).encode())

    def wait_for(self, wanted: Callable[[Any], Any]) -> Any:
        for message in self.unclaimed:
            if wanted(message):
                self.unclaimed.remove(message)
                return message
        while True:
            message = self.arrivals.get(timeout=PATIENCE)
            assert message is not None, "the server has gone"
            if wanted(message):
                return message
            self.unclaimed.append(message)

    def notice(self, method: str, wanted: Callable[[Any], Any] = lambda _: True) -> Any:
        return self.wait_for(
            lambda message: message.get("method") == method and wanted(message["params"])
        )["params"]

    def request(self, method: str, parameters: Any = None) -> Any:
        self.asked += 1
        self.notify(method, parameters, id=self.asked)
        answer = self.wait_for(lambda each: each.get("id") == self.asked and "method" not in each)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    def start(self, **parameters: Any) -> Any:
        result = self.request("initialize", {"capabilities": {}, **parameters})
        self.notify("initialized", {})
        return result

    def open(self, text: str) -> None:
        self.text = text
        self.version += 1
        item = {"uri": self.uri, "languageId": "petri", "version": self.version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, start: int, end: int, text: str) -> None:
        changed = {"start": position(self.text, start), "end": position(self.text, end)}
        self.text = self.text[:start] + text + self.text[end:]
        self.version += 1
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"range": changed, "text": text}],
        })

    def diagnostics(self, wanted: Callable[[Any], Any] = lambda _: True) -> Any:
        return self.notice(
            "textDocument/publishDiagnostics",
            lambda each: each.get("version") == self.version and wanted(each["diagnostics"]),
        )["diagnostics"]

    def ask(self, method: str, index: int = 0, **more: Any) -> Any:
        where = {"textDocument": {"uri": self.uri}, "position": position(self.text, index)}
        return self.request(f"textDocument/{method}", {**where, **more})

    def span(self, at: Any) -> tuple[int, int]:
        return index_of(self.text, at["start"]), index_of(self.text, at["end"])

    def covered(self, at: Any) -> str:
        return self.text[slice(*self.span(at))]

    def hang_up(self) -> int:
        assert self.process.stdin
        try:
            self.process.stdin.close()
            return self.process.wait(timeout=PATIENCE)
        finally:
            self.process.kill()
            self.reader.join()

    def finish(self) -> int:
        self.request("shutdown")
        self.notify("exit")
        return self.hang_up()
