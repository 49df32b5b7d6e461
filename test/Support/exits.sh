# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# usage: exits.sh STATUS COMMAND...
# Like LLVM's `not`, but for one exact exit status.
expected=$1
shift
"$@"
status=$?
[ "$status" -eq "$expected" ] && exit 0
echo "exit status $status, expected $expected" >&2
exit 1
