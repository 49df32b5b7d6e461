# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: tidy.py BUILD_DIR [FILE]...      Runs clang-tidy on a build's sources.

Clang's headers take many times longer to check than any one of our files, so the
sources of a folder are joined and checked as one. A file that does not compile after
the others, as when two have a static function of one name, goes into a further batch.
"""

import bisect
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Flags = dict[Path, list[str]]


def read_flags(build: Path) -> Flags:
    """Takes precompiled headers as text, so that nothing need be built."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        if source.is_relative_to(build):
            continue
        words = shlex.split(entry["command"])
        flags[source] = [
            *(word for word in words if word.startswith(("-D", "-I", "-std=", "-fno-rtti"))),
            *(flag + value for flag, value in itertools.pairwise(words) if flag == "-isystem"),
            *(f"-Wp,-include,{word}" for word in words if word.endswith("cmake_pch.hxx")),
        ]
    return flags


def check_joined(sources: list[Path], flags: Flags) -> str:
    """What clang-tidy finds, with each place in terms of the sources."""
    texts = [source.read_text() + "\n" for source in sources]
    starts = [0, *itertools.accumulate(text.count("\n") for text in texts)]

    def locate(match: re.Match[str]) -> str:
        index = bisect.bisect_left(starts, int(match[1])) - 1
        return f"{sources[index]}:{int(match[1]) - starts[index]}:"

    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("".join(texts))
        joined.flush()
        command = [
            *("clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", joined.name, "--"),
            *("-ferror-limit=0", f"-iquote{sources[0].parent}"),
            *dict.fromkeys(flag for source in sources for flag in flags[source]),
        ]
        result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        return ""
    findings = re.sub(re.escape(joined.name) + r":(\d+):", locate, result.stdout)
    return findings or f"clang-tidy failed in {sources[0].parent}:\n{result.stderr}"


def check(sources: list[Path], flags: Flags) -> str:
    findings = check_joined(sources, flags)
    if len(sources) == 1 or "[clang-diagnostic-error]" not in findings:
        return findings
    named = re.findall(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-error\]", findings, re.M)
    apart = [source for source in sources if str(source) in named]
    if len(apart) in (0, len(sources)):
        apart = sources[len(sources) // 2 :]
    return check([s for s in sources if s not in apart], flags) + check(apart, flags)


def main(build: str, *wanted: str) -> None:
    flags = read_flags(Path(build).resolve())
    folders = defaultdict(list)
    for source in sorted([Path(name).resolve() for name in wanted] or flags):
        if source not in flags:
            sys.exit(f"error: {build} does not compile {source}")
        folders[source.parent].append(source)
    if not folders:
        sys.exit(f"error: {build} compiles nothing")
    batches = sorted(folders.values(), key=len, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        findings = "".join(pool.map(lambda sources: check(sources, flags), batches))
    sys.exit(findings or 0)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
