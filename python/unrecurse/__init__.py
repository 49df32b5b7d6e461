# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Rewrites the recursive functions of CUDA source that is compiled at run time.

kernel = cupy.RawKernel(unrecurse.rewrite(source), "shade")
"""

from ._diagnostics import RewriteError, RewriteWarning
from ._program import find_program
from ._rewrite import rewrite

__all__ = ["RewriteError", "RewriteWarning", "find_program", "rewrite"]
