"""Checks the stack frames in the log of ptxas on stdin."""

import re
import sys

frames = dict(re.findall(r"properties for (\S+)\s+(\d+) bytes stack frame", sys.stdin.read()))
kernel = max(int(size) for name, size in frames.items() if "kernel" in name.lower())
# The room that is lent lies beyond the limit.
callees = [int(size) for name, size in frames.items() if not re.search("(?i)kernel|InRoom", name)]
loop = max(callees)
leaf = max(size for size in callees if size < loop / 2)
assert loop > 128, frames
assert kernel + loop + leaf <= 1024, frames
