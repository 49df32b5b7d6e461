# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: nvrtc.py LIBRARY FILE [--name-expression=NAME]... [OPTION]...

Compiles FILE with NVRTC, and prints the PTX. Fails on an error or a warning.
"""

import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p, create_string_buffer
from pathlib import Path


def main(library: str, file: str, *arguments: str) -> str | None:
    nvrtc, program = CDLL(library), c_void_p()

    def result(name: str) -> str:
        size = c_size_t()
        getattr(nvrtc, f"nvrtcGet{name}Size")(program, byref(size))
        text = create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{name}")(program, text)
        return text.value.decode()

    nvrtc.nvrtcCreateProgram(byref(program), Path(file).read_bytes(), b"kernel.cu", 0, None, None)
    options = []
    for argument in map(str.encode, arguments):
        if argument.startswith(b"--name-expression="):
            nvrtc.nvrtcAddNameExpression(program, argument.partition(b"=")[2])
        else:
            options.append(argument)
    status = nvrtc.nvrtcCompileProgram(program, len(options), (c_char_p * len(options))(*options))
    if status != 0 or result("ProgramLog"):
        return result("ProgramLog") or f"status {status}"
    print(result("PTX"))
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
