# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: round_trip.py TOOL FOLDER FILE... [-- FLAG...]

Rewrites a copy of each file in place, in each encoding and line ending, and undoes that.
"""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

FORMS: dict[str, Callable[[bytes], bytes]] = {
    "LF": lambda text: text,
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "mixed endings": lambda text: text.replace(b";\n", b";\r\n"),
    "byte-order mark": lambda text: b"\xef\xbb\xbf" + text,
    "Latin-1": lambda text: b"// caf\xe9\n" + text,
    "no last LF": lambda text: text.rstrip(),
    "no last CRLF": lambda text: text.rstrip().replace(b"\n", b"\r\n"),
}
NOT_COMPILED = re.compile(
    rb"#ifdef UNRECURSE_OFF // Edit.*?\{\{\{|#ifndef UNRECURSE_OFF // Gen.*?\{\{\{"
    rb"|#endif // unrecurse \}\}\}",
    re.S,
)


def compiled(text: bytes) -> bytes:
    return b"".join(NOT_COMPILED.sub(b"", text).split())


def check(tool: str, path: Path, original: bytes, flags: list[str]) -> None:
    def run(*options: str) -> bytes:
        command = [tool, *options, str(path), "--", *flags]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    path.write_bytes(original)
    loops = run()
    run("-i")
    stored = path.read_bytes()
    assert stored != original, "nothing is rewritten"
    assert compiled(stored) == compiled(loops), "it has other loops"
    assert run() == stored, "a second run changes it"
    run("--undo", "-i")
    assert path.read_bytes() == original, "it does not come back"


def main(tool: str, folder: str, *rest: str) -> None:
    files = rest[: rest.index("--")] if "--" in rest else rest
    Path(folder).mkdir(parents=True, exist_ok=True)
    for file in map(Path, files):
        for name, convert in FORMS.items():
            print(f"{file.name}: {name}", flush=True)
            flags = [f"-I{file.parent}", *rest[len(files) + 1 :]]
            check(tool, Path(folder, file.name), convert(file.read_bytes()), flags)


if __name__ == "__main__":
    main(*sys.argv[1:])
