// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Which of the user's files include which, in any pass of the compiler.

#ifndef UNRECURSE_LIB_LAUNCHER_INCLUDEGRAPH_H
#define UNRECURSE_LIB_LAUNCHER_INCLUDEGRAPH_H

#include "unrecurse/Frontend/CompilerFlags.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <deque>

namespace unrecurse {

struct ParsedUnit;

struct Inclusion {
  enum class Kind {
    /// The name is written in the directive, at Offset.
    Written,
    /// The same in `__has_include`, which reads nothing.
    Probed,
    /// A macro may give the name, in quotes.
    Computed,
    /// From `-include`.
    Forced,
  };
  Kind Is = Kind::Written;
  /// Without the quotes or brackets.
  std::string Spelling;
  size_t Offset = 0;
  unsigned Target = 0;
  /// It is found in the folder of the file that includes it.
  bool IsBeside = false;
};

struct IncludedFile {
  /// As the compiler gives it in `__FILE__`.
  std::string Name;
  std::string Text;
  std::vector<Inclusion> Includes;
  /// Why the compiler will read the original whatever the launcher does, as in
  /// "it <is included by a system header>". Empty if a copy can stand in.
  std::string Obstacle;
};

/// The main file comes first.
using IncludeGraph = std::deque<IncludedFile>;

struct HeaderName {
  std::string Spelling;
  bool IsAngled = false;

  auto operator<=>(const HeaderName &) const = default;
};

class IncludeRecorder : public clang::PPCallbacks {
public:
  /// Follows the includes of the branches that Clang skipped too.
  IncludeGraph graph(const ParsedUnit &Unit, const CompilerFlags &Flags,
                     llvm::vfs::FileSystem &Files) const;

  struct Directive {
    clang::SourceLocation Hash;
    HeaderName Name;
    clang::FileEntryRef File;
    bool IsComputed, IsNext, IsSystem;
  };

private:
  void InclusionDirective(clang::SourceLocation Hash,
                          const clang::Token &Keyword, llvm::StringRef Spelling,
                          bool IsAngled, clang::CharSourceRange NameRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind Kind) override;

  std::vector<Directive> Executed;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_INCLUDEGRAPH_H
