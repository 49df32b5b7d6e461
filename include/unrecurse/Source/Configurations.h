// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells what another configuration may compile in place of the code that was
/// parsed. An analysis asks before it takes a fact from a definition.

#ifndef UNRECURSE_SOURCE_CONFIGURATIONS_H
#define UNRECURSE_SOURCE_CONFIGURATIONS_H

#include "unrecurse/Source/BuildFacts.h"
#include "unrecurse/Source/PassVariation.h"
#include "unrecurse/Source/PreprocessorLog.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringSet.h"

namespace unrecurse {

/// What a piece of text has that the parser did not see.
struct HiddenText {
  /// It has an `#if`, an `assert`, or a macro that is other code elsewhere.
  bool Exists = false;
  /// Some of it is out of sight, as after an `#include` or an error.
  bool IsArbitrary = false;
  /// Those of an `assert` are left out, as it only reads.
  llvm::StringSet<> Words;
};

/// The names that skipped branches declare outside functions.
struct SkippedDeclarations {
  struct Name {
    std::vector<clang::SourceRange> Branches;
    /// For an alias, the other names of its declarations.
    std::vector<llvm::StringRef> Aliased;
  };
  /// With "~T" for a destructor or a copy constructor, and "operator" and one
  /// character for an operator.
  llvm::StringMap<Name> Names;
  /// Those that may be members of a class.
  llvm::StringSet<> Members;
  std::vector<clang::SourceRange> Branches;
  /// One has a using-directive or an alias of a namespace.
  bool RedirectsNamespaces = false;

  void add(clang::SourceRange Branch, const clang::ASTContext &Context);
};

class Configurations {
public:
  Configurations(const clang::ASTContext &Context, const PreprocessorLog &Log,
                 const BuildFacts &Build)
      : Context(Context), Log(Log), Build(Build) {}

  const TargetInfo &target() const { return *Build.Target; }

  /// Whether a configuration may compile \p User, and not \p Loc.
  bool isConditional(clang::SourceLocation Loc,
                     clang::SourceLocation User) const;
  /// Whether it has an `#if`, or a macro that is other code elsewhere.
  bool mainFileVaries() const;
  /// Whether the name of \p D may stand for something else in a configuration
  /// that compiles \p User.
  bool mayBeReplaced(const clang::NamedDecl *D,
                     const clang::FunctionDecl *User) const;
  /// Whether \p Type is an alias that may stand for a class elsewhere.
  bool mayBeOtherClass(clang::QualType Type) const;
  /// The skipped branches that give \p Type, or a part of it, a destructor or
  /// a copy constructor.
  std::vector<clang::SourceRange>
  findDestructorBranches(clang::QualType Type) const;
  bool mayGetDestructor(clang::QualType Type) const {
    return !findDestructorBranches(Type).empty();
  }
  /// Whether copying, moving or destroying it may run other code elsewhere.
  bool hasOtherSpecialMembers(clang::QualType Type,
                              const clang::FunctionDecl *User) const;

  const HiddenText &hiddenIn(clang::SourceRange Range) const;
  /// In the body, and a constructor's initialisers.
  const HiddenText &hiddenIn(const clang::FunctionDecl *Definition) const;
  /// Whether \p Definition may be replaced, or has hidden text.
  bool varies(const clang::FunctionDecl *Definition,
              const clang::FunctionDecl *User) const {
    return mayBeReplaced(Definition, User) || hiddenIn(Definition).Exists;
  }
  /// Whether the token at \p Loc is in the use of a macro that is other code
  /// elsewhere.
  bool isInVaryingMacro(clang::SourceLocation Loc) const {
    return Loc.isMacroID() && !hiddenIn(Loc).Words.empty();
  }
  bool isNamedInSkippedCode(const clang::FunctionDecl *Function) const;

private:
  /// Null if any flags may be given.
  const PassVariation *passes() const;
  const SkippedDeclarations &skipped() const;
  llvm::ArrayRef<clang::SourceRange> conditionals() const;
  bool isAlwaysTaken(clang::SourceRange Conditional) const;
  bool differsOnDevice(const clang::FunctionDecl &Library) const;
  bool macroVaries(llvm::StringRef Name, clang::SourceLocation Use) const;
  void addExpansions(llvm::StringSet<> &Words, clang::SourceLocation Use) const;

  const clang::ASTContext &Context;
  const PreprocessorLog &Log;
  const BuildFacts &Build;

  // Worked out on first use.
  mutable bool HasReadPasses = false;
  mutable std::optional<PassVariation> Passes;
  mutable std::optional<SkippedDeclarations> Skipped;
  mutable std::optional<std::vector<clang::SourceRange>> Conditionals;
  mutable std::map<std::pair<clang::SourceLocation, clang::SourceLocation>,
                   HiddenText>
      Texts;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_CONFIGURATIONS_H
