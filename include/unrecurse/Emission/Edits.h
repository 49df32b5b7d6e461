// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Fits loops, and the include and the attributes that they need, into the
/// user's files. Each site is found while there is an AST, and filled after.

#ifndef UNRECURSE_EMISSION_EDITS_H
#define UNRECURSE_EMISSION_EDITS_H

#include "unrecurse/IR/Cycle.h"
#include "unrecurse/Planning/StackPlan.h"
#include "unrecurse/Support/SourceSet.h"
#include "llvm/ADT/StringSet.h"
#include <variant>

namespace unrecurse {

constexpr llvm::StringLiteral RuntimeHeader = "unrecurse/stack.cuh";
/// What every generated name starts with.
constexpr llvm::StringLiteral GeneratedPrefix = "ur_";

/// The macro with which the host runs the device's loops too.
extern const llvm::StringRef OnHostMacro;
/// The ways to enlarge the arena, for a message.
extern const llvm::StringRef ArenaSettings;

/// Whether a qualified name, or a macro's, is the runtime's.
bool isRuntimeName(llvm::StringRef Name);
bool isRuntimeMacro(llvm::StringRef Name);

/// The runtime's identifiers, which a user's macro must not replace.
llvm::ArrayRef<llvm::StringRef> runtimeWords();
/// Whether \p Definition has a loop from an earlier run in it.
bool hasEmittedLoop(llvm::StringRef Definition);

/// A macro that emitted \p Text undefines for a while; else empty.
llvm::StringRef findHiddenMacro(llvm::StringRef Text);

/// \p Macros are the runtimeWords() that must be undefined around it.
FileEdit includeRuntime(const EditSite &Site,
                        llvm::ArrayRef<llvm::StringRef> Macros);

/// A constructor's shell: see Lowering.
struct ShellSite {
  struct Declaration {
    EditSite Edit;
    /// The text before its parameters.
    std::string Head;
    /// Each has a type and a name.
    std::vector<std::pair<std::string, std::string>> Parameters;
  };
  unsigned Number = 0;
  /// The last is its definition.
  std::vector<Declaration> Declarations;
  std::string Initializers;
  /// The original's initialisers, if the loop runs some of them.
  std::optional<EditSite> List;
  std::string Original;
};

struct BodySite {
  /// The functions of the cycle that have this text.
  std::vector<unsigned> Functions;
  const TargetInfo *Target = nullptr;
  /// What is between the braces, or the invocation of a macro that defines the
  /// function, whose expansion then has Before and After around that.
  EditSite Edit;
  std::string Before, Inside, After;
  /// The function has no text, and Edit is at the end of its class.
  bool IsAdded = false;
  std::optional<ShellSite> Shell;
  /// For classes that the loop names before they are declared.
  std::vector<FileEdit> ForwardDeclarations;
  /// For attributes; absent if it can take none.
  std::optional<EditSite> Head;
  ir::SourceLoc Brace = 0;
  /// The indentation of the function, and what each level adds.
  std::string Outer, IndentUnit;

  /// The `#if` conditions under which the body reads as it was parsed.
  std::vector<std::string> Conditions;
  /// The body's words, and the macros that a generated name could clash with.
  llvm::StringSet<> Words;
  /// The runtimeWords() that are macros here.
  std::vector<llvm::StringRef> Macros;
  bool RunsOnHost = false, HasInliningAttribute = false;
  /// As in BodyStyle.
  bool RepeatsName = false, IsMeasurable = false;

  /// Of a function that needs its original body for constant evaluation.
  struct ConstantBody {
    std::string ResultType;
    bool SurroundsName, IsDeduced, IsOneReturn;
  };
  std::optional<ConstantBody> Constant;

  /// The line of each location of the IR and of the brace, if the edit is to
  /// have Origins.
  llvm::DenseMap<ir::SourceLoc, unsigned> Lines{};
  unsigned BraceLine = 0;
};

struct BodyEdits {
  std::vector<FileEdit> Edits;
  bool UsesRuntime = false;
};

std::variant<BodyEdits, ir::Obstacle>
replaceBody(const ir::Cycle &C, const StackPlan &Plan, const BodySite &Site);

/// \p Head is before a kernel whose plan has BlockThreads.
FileEdit boundKernel(const EditSite &Head, const KernelPlan &Plan,
                     const TargetInfo &Target);

/// A statement outside a machine whose arms each end in a call of it.
struct EntrySite {
  struct Arm {
    unsigned Function;
    /// Offsets in Text: of the statement, and of the start and end of its call.
    size_t Begin, CallBegin, CallEnd;
  };
  EditSite Edit;
  std::optional<EditSite> Include;
  std::string Text, Indent, IndentUnit;
  std::vector<Arm> Arms;
  /// The arms are `return` statements, and may stand anywhere.
  bool Returns = false;
  /// As in BodySite.
  llvm::StringSet<> Words;
  std::vector<llvm::StringRef> Macros;
  unsigned FirstLine = 0;
};

/// Has the arms only choose their call, and makes it after the statement.
FileEdit mergeFirstCalls(const ir::Cycle &C, const StackPlan &Plan,
                         llvm::ArrayRef<BodySite> Bodies,
                         const EntrySite &Site);

/// What a main file says after all of its code.
struct FileEnding {
  /// Its launches follow a stack limit above this.
  std::optional<unsigned> PlannedStackLimit;
  /// They add this to the limit.
  unsigned LentBytes = 0;
  ir::LeafLists Leaves;
};

/// Whether a main file that has \p Word has its ending already.
bool isEndingMacro(llvm::StringRef Word);
/// \p End is the end of a main file. Absent if there is nothing to say.
std::optional<FileEdit> addEnding(const EditSite &End, bool EndsLine,
                                  const FileEnding &Ending);

} // namespace unrecurse

#endif // UNRECURSE_EMISSION_EDITS_H
