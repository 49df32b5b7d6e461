# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The format of the tests. It is a module, as lit sends it to other processes."""

from pathlib import Path

from lit.formats import ShTest
from lit.LitConfig import LitConfig
from lit.Test import Result, Test


class Format(ShTest):  # type: ignore[misc]
    """Shell tests, in which %differential implies what it needs for a comparison."""

    def execute(self, test: Test, lit_config: LitConfig) -> Result:
        if b"%differential" in Path(test.getSourcePath()).read_bytes():
            test.requires.append("clang || gpu")
        return super().execute(test, lit_config)
