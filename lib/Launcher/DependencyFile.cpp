// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Edits rules in make's syntax.

#include "DependencyFile.h"
#include "LineMarkers.h"

using namespace llvm;

namespace unrecurse {

std::string withDependency(StringRef Rules, StringRef Path) {
  StringRef Text = Rules.rtrim();
  size_t End = Text.find('\n');
  while (End != StringRef::npos && Text.take_front(End).ends_with('\\'))
    End = Text.find('\n', End + 1);
  std::string Name = escaped(Path, " #$");
  return (Text.take_front(End) + " \\\n    " + Name + Text.substr(End) + "\n" +
          Name + ":\n")
      .str();
}

} // namespace unrecurse
