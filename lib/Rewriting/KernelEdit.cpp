// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Puts a bound on a kernel's registers, and has its launches follow the stack
/// limit.

#include "KernelEdit.h"
#include "RuntimeInclude.h"
#include "unrecurse/Source/PreprocessorLog.h"
#include "unrecurse/Target/Gpu.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unrecurse {

bool hasNvccBound(const FunctionDecl &Kernel, const PreprocessorLog &Log) {
  auto IsInHead = [](const Token &Next) {
    return !Next.isOneOf(tok::semi, tok::l_brace, tok::r_brace);
  };
  auto IsBound = [](const Token &Paren, const Token &Name) {
    return Paren.is(tok::l_paren) && Name.is(tok::identifier) &&
           llvm::is_contained({"maxnreg", "local_maxnreg", "block_size"},
                              Name.getIdentifierInfo()->getName());
  };
  return llvm::any_of(Kernel.redecls(), [&](const FunctionDecl *Declared) {
    std::optional<unsigned> Name = Log.find(Declared->getLocation());
    if (!Name)
      return false;
    auto Before = llvm::reverse(Log.tokens().take_front(*Name));
    auto Start = llvm::find_if_not(Before, IsInHead);
    return std::adjacent_find(Before.begin(), Start, IsBound) != Start;
  });
}

namespace {

using Edits = std::vector<tooling::Replacement>;

class KernelEditor {
public:
  KernelEditor(const Options &Opts, const PreprocessorLog &Log,
               UserFiles &Files)
      : Opts(Opts), Log(Log), PP(Log.preprocessor()), SM(PP.getSourceManager()),
        Files(Files) {}

  /// Returns why it cannot, if so.
  StringRef bound(const FunctionDecl &Kernel, StringRef Attribute, Edits &Into);
  void followStackLimit(unsigned PlannedBytes, CycleResult &Cycle);

private:
  void include(const Decl &User, Edits &Into) {
    if (auto Include = includeRuntime(&User, Log, Files))
      Into.push_back(std::move(*Include));
  }

  const Options &Opts;
  const PreprocessorLog &Log;
  Preprocessor &PP;
  const SourceManager &SM;
  UserFiles &Files;
};

} // namespace

StringRef KernelEditor::bound(const FunctionDecl &Kernel, StringRef Attribute,
                              Edits &Into) {
  if (!mayEdit(Kernel.getLocation(), SM, Opts))
    return "its file is not rewritten";
  // Of two launch bounds the last holds, and another configuration may have
  // one.
  for (SourceLocation Loc : {Kernel.getInnerLocStart(), Kernel.getLocation()}) {
    if (Loc == Kernel.getLocation() && Kernel.getQualifier())
      continue;
    if (Loc.isMacroID() && (SM.isMacroArgExpansion(Loc) ||
                            !PP.isAtStartOfMacroExpansion(Loc, &Loc)))
      continue;
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    const UserFile &Source = Files[File];
    // This replaces a character, as the include may go to the same place.
    Into.push_back(
        Source.replace(Offset, 1, Attribute.str() + " " + Source.Text[Offset]));
    include(Kernel, Into);
    return "";
  }
  return "a macro declares it";
}

void KernelEditor::followStackLimit(unsigned PlannedBytes, CycleResult &Cycle) {
  constexpr StringRef Macro = "UNRECURSE_FOLLOW_STACK_LIMIT";
  FileID Main = SM.getMainFileID();
  const UserFile &Source = Files[Main];
  if (Source.Text.contains(Macro) ||
      !mayEdit(SM.getLocForStartOfFile(Main), SM, Opts))
    return;
  // Another configuration may have no loop, and so no runtime.
  Cycle.CallerEdits.push_back(
      Source.replace(Source.Text.size(), 0,
                     llvm::formatv("{0}\n#ifdef {1}\n{1}({2});\n#endif\n",
                                   Source.Text.ends_with("\n") ? "" : "\n",
                                   Macro, PlannedBytes)
                         .str()));
}

void editKernels(ArrayRef<const FunctionDecl *> Kernels,
                 const UnitPlan &Planned, const Options &Opts,
                 const PreprocessorLog &Log, UserFiles &Files,
                 UnitResult &Unit) {
  ArrayRef<KernelPlan> Plans = Planned.Kernels;
  unsigned LeastLimit = std::numeric_limits<unsigned>::max();
  for (const StackPlan &Stack : Planned.Stacks)
    LeastLimit =
        std::min(LeastLimit, Stack.PlannedStackLimit.value_or(LeastLimit));

  // The instantiations of a template have one text.
  struct Demands {
    unsigned Threads = 0;
    bool CallsUnbound = false, IsWarnedOf = false;
  };
  llvm::DenseMap<const FunctionDecl *, Demands> ByText;
  const SourceManager &SM = Log.preprocessor().getSourceManager();
  for (auto [Kernel, Plan, Facts] :
       llvm::zip_equal(Kernels, Plans, Unit.Facts.Kernels)) {
    Demands &All = ByText[Kernel];
    All.Threads = std::max(All.Threads, Plan.BlockThreads);
    // A bound is also the largest block of those that needed none, and of those
    // in other files.
    if ((!Plan.BlockThreads && Facts.MayLoseBlockSizes) ||
        (Kernel->isTemplated() && !Opts.WholeProgram &&
         !SM.isInMainFile(Kernel->getLocation())))
      All.Threads = LargestBlock;
    All.CallsUnbound |=
        Unit.Facts.RelocatableDeviceCode && Facts.HasUnknownCalls;
  }

  KernelEditor Editor(Opts, Log, Files);
  for (CycleResult &Cycle : Unit.Cycles) {
    if (Cycle.Outcome != CycleResult::Status::Rewritten)
      continue;
    if (Planned.Stacks[Cycle.Index].PlannedStackLimit)
      Editor.followStackLimit(LeastLimit, Cycle);
    for (unsigned K : Unit.Facts.Cycles[Cycle.Index].Kernels) {
      if (!Plans[K].BlockThreads)
        continue;
      const FunctionDecl &Kernel = *Kernels[K];
      Demands &All = ByText[&Kernel];
      // Launch bounds would stop the link if such a callee has more.
      std::string Attribute =
          All.CallsUnbound
              ? llvm::formatv("UNRECURSE_MAX_REGISTERS({0})",
                              registersInBlockOf(All.Threads))
                    .str()
              : llvm::formatv("UNRECURSE_BLOCKS_UP_TO({0})", All.Threads).str();
      StringRef Why = Editor.bound(Kernel, Attribute, Cycle.CallerEdits);
      if (!Why.empty() && !std::exchange(All.IsWarnedOf, true))
        Unit.Warnings.push_back(
            {Kernel.getLocation(),
             llvm::formatv("loops may give '{0}' too many registers for large "
                           "blocks, and it cannot be bound, as {1}; give it "
                           "__launch_bounds__({2})",
                           Kernel.getQualifiedNameAsString(), Why,
                           All.Threads)});
    }
  }
}

} // namespace unrecurse
