# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""usage: examples.py PAGE [NUMBER]      Prints a page's C++ examples, or one of them from 1."""

import re
import sys
from pathlib import Path

examples = re.findall(r"^```cpp\n(.*?)^```$", Path(sys.argv[1]).read_text(), re.M | re.S)
print(examples[int(sys.argv[2]) - 1] if sys.argv[2:] else "".join(examples), end="")
