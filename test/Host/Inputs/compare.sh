# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# usage: compare.sh UNRECURSE CXX FILE TEMP [COMPILER_FLAG]...
# Rewrites a C++ program to TEMP.cpp, and checks that it prints what the original does.
set -eu
tool=$1 cxx=$2 file=$3 temp=$4
shift 4
set -- -std=c++17 -I"$(dirname "$0")" -I"$("$tool" --include-dir)" "$@"

# Comments for FileCheck would match themselves.
sed 's|// *[A-Z][A-Z0-9_-]*:.*|//|' "$file" >"$temp.original.cpp"
"$tool" --host --strict "$temp.original.cpp" -o "$temp.cpp" -- "$@"
"$tool" --host --strict "$temp.cpp" -- "$@" | cmp - "$temp.cpp"
g++ -S -Wall -Wextra -Werror "$@" "$temp.cpp" -o /dev/null

for program in "$temp.original" "$temp"; do
  "$cxx" -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
    "$@" "$program.cpp" -o "$program.exe"
  "$program.exe" >"$program.out"
done
test -s "$temp.out"
diff -u "$temp.original.out" "$temp.out"
