// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Describes the cycles of the linked graph as a unit describes its own.

#include "SpanningCycles.h"
#include "CycleFindings.h"
#include "LinkedGraph.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace unrecurse {
namespace {

/// Definitions and their names, as one macro may define several functions.
using Members = std::set<std::pair<SourceLocation, StringRef>>;

class SpanDescriber {
public:
  explicit SpanDescriber(const Request &Command) : Command(Command) {}

  /// Nothing if a unit sees it whole.
  std::optional<CycleFindings> describe(const LinkedCycle &Cycle);

private:
  SourceLocation locate(const std::optional<FilePlace> &Place);
  bool isSkipped(const UnitFunction &Function) const;
  Members findMembers(const LinkedCycle &Cycle);
  void addCalls(const LinkedCycle &Cycle, CycleResult &Result);

  const Request &Command;
  // The units' own are gone. In this one, all copies of a header's function
  // have the same location.
  FileManager Files{FileSystemOptions()};
  DiagnosticOptions QuietOptions;
  DiagnosticsEngine Quiet{DiagnosticIDs::create(), QuietOptions,
                          new IgnoringDiagConsumer};
  SourceManager Sources{Quiet, Files};
  LangOptions Language;
  DiagnosticRenderer Renderer{Sources, Language};
};

} // namespace

/// A project's own copy of the runtime is no system header.
static bool isRuntime(const UnitFunction &Function) {
  return StringRef(Function.Name).starts_with("unrecurse::");
}

SourceLocation SpanDescriber::locate(const std::optional<FilePlace> &Place) {
  if (!Place)
    return {};
  OptionalFileEntryRef File = Files.getOptionalFileRef(Place->File);
  if (!File || Place->Offset > File->getSize())
    return {};
  return Sources.getComposedLoc(
      Sources.getOrCreateFileID(*File, SrcMgr::C_User), Place->Offset);
}

bool SpanDescriber::isSkipped(const UnitFunction &Function) const {
  const Options &Opts = Command.Rewriting;
  return Function.IsSkipped ||
         (Function.Definition &&
          (Opts.excludes(Function.Definition->File) ||
           Opts.excludes(realPath(Function.Definition->File))));
}

/// Empty if one unit has them all in a cycle of its own.
Members SpanDescriber::findMembers(const LinkedCycle &Cycle) {
  Members All;
  std::map<std::pair<const Linkage *, unsigned>, Members> ByComponent;
  for (const LinkedNode *Node : Cycle) {
    const UnitFunction &Function = *Node->Function;
    if (SourceLocation Loc = locate(Function.Definition);
        Loc.isValid() && !isRuntime(Function)) {
      All.emplace(Loc, Function.Name);
      ByComponent[{Node->Owner, Function.Component}].emplace(Loc,
                                                             Function.Name);
    }
  }
  return llvm::is_contained(llvm::make_second_range(ByComponent), All)
             ? Members()
             : All;
}

/// Not the steps within a function, a library or the runtime.
static bool isWorthANote(const UnitFunction &Caller,
                         const UnitFunction &Callee) {
  bool IsInnerStep = !Callee.LocalName.empty() && Callee.Name == Caller.Name;
  return (Caller.Definition || Callee.Definition) && !IsInnerStep &&
         !isRuntime(Caller) && !isRuntime(Callee);
}

void SpanDescriber::addCalls(const LinkedCycle &Cycle, CycleResult &Result) {
  llvm::DenseSet<const LinkedNode *> Inside(llvm::from_range, Cycle);
  std::set<std::pair<SourceLocation, std::string>> Seen;
  for (const LinkedNode *Caller : Cycle) {
    for (const auto &[Call, Target] :
         llvm::zip_equal(Caller->Function->Calls, Caller->Targets))
      for (const LinkedNode *Callee :
           Target->Function ? ArrayRef(Target) : ArrayRef(Target->Targets)) {
        const UnitFunction &To = *Callee->Function;
        if (!Inside.contains(Callee) || !isWorthANote(*Caller->Function, To))
          continue;
        Message Edge = describeCall(
            locate(Call.Where), Caller->Function->Name,
            To.LocalName.empty() ? To.Name : To.LocalName, Call.IsIndirect);
        if (Result.Reason.Loc.isInvalid() && Callee->Owner != Caller->Owner &&
            To.Definition)
          Result.Reason.Loc = Edge.Loc;
        if (Seen.emplace(Edge.Loc, Edge.Text).second)
          Result.Edges.push_back(std::move(Edge));
      }
  }
}

std::optional<CycleFindings> SpanDescriber::describe(const LinkedCycle &Cycle) {
  CycleResult Result;
  for (const auto &[Loc, Name] : findMembers(Cycle)) {
    Result.Functions.push_back(Name.str());
    Result.Definitions.push_back(Loc);
  }
  if (Result.Functions.empty())
    return std::nullopt;
  if (llvm::any_of(Cycle, [&](const LinkedNode *Node) {
        return isSkipped(*Node->Function);
      }))
    Result.Outcome = CycleResult::Status::Skipped;
  Result.Loc = Result.Definitions.front();
  addCalls(Cycle, Result);
  if (Result.Reason.Loc.isInvalid())
    Result.Reason.Loc = Result.Loc;
  Result.Reason.Text = "this call goes to another translation unit";
  Result.Remedy =
      "define them in one file, or inline in headers that one file includes";
  return toFindings(Result, Sources, Renderer, Command);
}

std::vector<CycleFindings> findSpanningCycles(ArrayRef<UnitFindings> Units,
                                              const Request &Command) {
  LinkedGraph Graph(Units);
  SpanDescriber Describer(Command);
  std::vector<CycleFindings> Cycles;
  // Several programs may share a cycle.
  llvm::StringSet<> Keys;
  for (const LinkedCycle &Cycle : Graph.findCycles())
    if (std::optional<CycleFindings> Found = Describer.describe(Cycle);
        Found && Keys.insert(Found->Key).second)
      Cycles.push_back(std::move(*Found));
  return Cycles;
}

} // namespace unrecurse
