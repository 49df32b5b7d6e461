# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: quick_fix.py CLANGD (FILE TEXT RESULT)...

Opens each FILE with the contents of TEXT, prints its diagnostics, applies quick fixes
until none is left, and saves the text as RESULT.
"""

import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

TIME_LIMIT_SECONDS = 300
MOST_FIXES = 10
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {}},
    }
}


class Client:
    def __init__(self, program: str) -> None:
        command = [program, "--log=error", "--background-index=false"]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.request("initialize", rootUri=Path.cwd().as_uri(), capabilities=CAPABILITIES)
        self.send("initialized", {})

    def send(self, method: str, params: Any, **more: Any) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        assert self.server.stdout
        header = self.server.stdout.readline()
        if not header:
            sys.exit("the server has gone")
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(int(header.split(b":")[1])))

    def request(self, method: str, **params: Any) -> Any:
        self.send(method, params, id=method)
        while (message := self.receive()).get("id") != method:
            pass
        return message["result"]

    def diagnostics(self, uri: str, version: int) -> Any:
        while True:
            params = self.receive().get("params", {})
            if (params.get("uri"), params.get("version")) == (uri, version):
                return params["diagnostics"]

    def close(self) -> int:
        self.request("shutdown")
        self.send("exit", {})
        return self.server.wait()


def apply(text: str, edits: list[Any]) -> str:
    """LSP counts columns in UTF-16 code units."""
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]

    def offset(position: Any) -> int:
        return sum(map(len, lines[: position["line"]])) + 2 * int(position["character"])

    data = b"".join(lines)
    for edit in sorted(edits, key=lambda edit: -offset(edit["range"]["start"])):
        start, end = (offset(edit["range"][side]) for side in ("start", "end"))
        data = data[:start] + edit["newText"].encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


def show(file: Path, found: Any) -> None:
    print(f"{file.name}:{found['range']['start']['line'] + 1}: {found['code']}: {found['message']}")
    for note in found.get("relatedInformation", []):
        print(f"  {note['location']['range']['start']['line'] + 1}: {note['message']}")


def fix_all(client: Client, file: Path, text: str) -> str:
    document = {"uri": file.resolve().as_uri()}
    for version in range(MOST_FIXES):
        opened = {**document, "languageId": "cuda-cpp", "version": version, "text": text}
        client.send("textDocument/didOpen", {"textDocument": opened})
        found = client.diagnostics(document["uri"], version)
        for diagnostic in found:
            if version == 0 or diagnostic["code"] != "unrecurse-device-recursion":
                show(file, diagnostic)
        if not found:
            return text
        [action] = client.request(
            "textDocument/codeAction",
            textDocument=document,
            range=found[0]["range"],
            context={"diagnostics": found[:1], "only": ["quickfix"]},
        )
        print("applied:", action["title"])
        text = apply(text, action["edit"]["changes"][document["uri"]])
        # After a change, clangd's first answer may rest on the includes that it had before.
        client.send("textDocument/didClose", {"textDocument": document})
    sys.exit("the fixes do not end")


def main(program: str, *names: str) -> None:
    signal.alarm(TIME_LIMIT_SECONDS)
    client = Client(program)
    paths = [Path(name) for name in names]
    for file, text, result in zip(paths[::3], paths[1::3], paths[2::3], strict=True):
        result.write_text(fix_all(client, file, text.read_text("utf-8")), "utf-8")
    sys.exit(client.close())


if __name__ == "__main__":
    main(*sys.argv[1:])
