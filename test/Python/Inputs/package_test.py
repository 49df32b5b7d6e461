"""Tests the Python package, installed beside the program."""

import os
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
from pathlib import Path
from unittest import mock

import unrecurse

FIB = "__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) - fib(n - 2); }\n"
REFUSED = "struct {0} {{ __device__ {0}(int n) {{ if (n) {0} next(n - 1); }} }};\n"


class PackageTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(dir=".")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.use(mock.patch.dict(os.environ, UNRECURSE_CACHE_DIR="cache"))
        self.runs = self.use(mock.patch("subprocess.run", wraps=subprocess.run))
        warnings.simplefilter("error")

    def use(self, patch):
        self.addCleanup(patch.stop)
        return patch.start()

    def write(self, path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
        time.sleep(0.02)  # Or it might have changed during the run.

    def test_text_keeps_its_characters_and_needs_no_header(self):
        text = unrecurse.rewrite("// π\r\n" + FIB.replace("\n", "\r\n"))
        self.assertIn("// π\r\n", text)
        self.assertIn("unrecurse::Stack<", text)
        self.assertNotIn("#include <unrecurse", text)
        self.assertEqual(text.count("\n"), text.count("\r\n"))

    def test_arguments_reach_the_program(self):
        source = "template <class T> " + FIB.replace("int", "T").replace("2 ?", "LEAST ?")
        source += "template <class T> __global__ void k(T *p) { *p = fib(*p); }"
        text = unrecurse.rewrite(
            source, flags=["-DLEAST=2"], name_expressions=["k<int>"], options=["--stack=global"]
        )
        self.assertIn("unrecurse::Global<", text)
        self.assertIn(
            "unrecurse::Stack<", unrecurse.rewrite("#include <cmath>\n" + FIB, nvrtc=False)
        )
        with self.assertRaisesRegex(TypeError, "flags takes a list"):
            unrecurse.rewrite(FIB, "-DN=1")

    def test_each_message_is_a_warning_from_the_cache_too(self):
        for _ in range(2):
            with warnings.catch_warnings(record=True) as seen:
                warnings.simplefilter("always")
                unrecurse.rewrite(REFUSED.format("A") + REFUSED.format("B"))
            self.assertEqual([w.category for w in seen], [unrecurse.RewriteWarning] * 2)
            self.assertRegex(str(seen[1].message), r"(?s)^<stdin>:2:.*'B.*left recursive.*note: ")
            self.assertEqual(seen[0].filename, __file__)
        self.assertEqual(self.runs.call_count, 1)

    def test_errors_are_exceptions(self):
        with self.assertRaisesRegex(unrecurse.RewriteError, "<stdin>:1:.*error: expected"):
            unrecurse.rewrite(FIB.replace(";", ""))
        with self.assertRaisesRegex(unrecurse.RewriteError, "left recursive"):
            unrecurse.rewrite(REFUSED.format("A"), options=["--strict"])
        with self.assertRaisesRegex(unrecurse.RewriteError, "unknown compiler flag"):
            unrecurse.rewrite(FIB, ["--nonsense"])

    def test_cache_follows_flags_and_files(self):
        source = '#include "pick.h"\n#if PICK + MORE\n' + FIB + "#endif\n"

        def has_loop(*flags, **settings):
            return "unrecurse::Stack<" in unrecurse.rewrite(source, flags, **settings)

        self.write("pick.h", "#define PICK 1\n")
        self.assertTrue(has_loop() and has_loop())
        self.assertEqual(self.runs.call_count, 1)
        self.assertTrue(has_loop(cache=False))
        self.assertEqual(self.runs.call_count, 2)
        self.write("pick.h", "#define PICK 0\n")
        self.assertFalse(has_loop())
        self.write("flags.txt", "-DMORE=1")
        self.assertTrue(has_loop("@flags.txt"))
        self.write("flags.txt", "-DMORE=0")
        self.assertFalse(has_loop("@flags.txt"))

    def test_cache_may_be_damaged_or_unwritable(self):
        expected = unrecurse.rewrite(FIB)
        (entry,) = Path("cache").iterdir()
        entry.write_text(entry.read_text()[:100])
        self.assertEqual(unrecurse.rewrite(FIB), expected)
        os.environ["UNRECURSE_CACHE_DIR"] = str(entry / "below-a-file")
        self.assertEqual(unrecurse.rewrite(FIB), expected)

    def test_headers_of_pip_packages(self):
        command = [unrecurse.find_program(), "--nvrtc", "--files-read=read", "-"]
        subprocess.run(command, input=b"", check=True)
        read = map(Path, Path("read").read_text().splitlines())
        toolkit = next(path.parent for path in read if path.name == "cuda.h")
        for name in "CUDA_HOME", "CUDA_PATH":
            os.environ.pop(name, None)

        # CUDA 13 has one folder, and CUDA 12 one for each package.
        layouts = [("cu13",) * 3, ("cuda_runtime", "cuda_nvcc", "cuda_cccl")]
        for site, (runtime, crt, cccl) in enumerate(layouts):
            for path in [*toolkit.iterdir(), *toolkit.glob("cccl/nv")]:
                package = {"crt": crt, "nv": cccl}.get(path.name, runtime)
                link = Path(f"{site}/nvidia/{package}/include", path.name)
                link.parent.mkdir(parents=True, exist_ok=True)
                if not link.exists():
                    link.symlink_to(path)
            self.write(f"{site}/nvidia/{runtime}/include/only_pip.h", "")
            self.runs.reset_mock()
            with mock.patch("sys.path", [str(site), *sys.path]):
                for _ in range(2):
                    self.assertIn("::Stack<", unrecurse.rewrite("#include <only_pip.h>\n" + FIB))
            self.assertEqual(self.runs.call_count, 1)

    def test_without_headers_it_says_what_to_install(self):
        # The program always finds the toolkit that the tests need, so this is its answer.
        message = "cannot find the CUDA Toolkit"
        self.assertIn(message.encode(), unrecurse.find_program().read_bytes())
        self.runs.return_value = subprocess.CompletedProcess(
            [], 2, b"", f"unrecurse: error: {message}".encode()
        )
        with self.assertRaisesRegex(unrecurse.RewriteError, "pip install nvidia-cuda-runtime"):
            unrecurse.rewrite(FIB)


unittest.main()
