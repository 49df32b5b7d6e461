// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Describes the cycles of the linked graph as a unit describes its own.

#include "LinkedGraph.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace unrecurse {
namespace {

/// Definitions and their names, as one macro may define several functions.
using Members = std::set<std::pair<SourceLocation, StringRef>>;

class SpanDescriber {
public:
  SpanDescriber(const SourceSet &Texts, const Options &Opts)
      : Texts(Texts), Opts(Opts) {}

  /// Adds nothing if a unit sees it whole.
  void add(const LinkedCycle &Cycle);

  UnitResult Found;

private:
  SourceLocation locate(const std::optional<FilePlace> &Place);
  bool isSkipped(const UnitFunction &Function) const;
  Members findMembers(const LinkedCycle &Cycle);
  void addCalls(const LinkedCycle &Cycle, CycleResult &Result);

  const SourceSet &Texts;
  const Options &Opts;
  /// All copies of a header's function have the same location here.
  llvm::StringMap<SourceLocation> Starts;
  /// Several programs may share a cycle.
  std::set<Members> Added;
};

} // namespace

/// A project's own copy of the runtime is no system header.
static bool isRuntime(const UnitFunction &Function) {
  return isRuntimeName(Function.Name);
}

SourceLocation SpanDescriber::locate(const std::optional<FilePlace> &Place) {
  if (!Place)
    return {};
  auto Text = Texts.find(realPath(Place->File));
  if (Text == Texts.end() || Place->Offset > Text->second.original().size())
    return {};
  SourceManager &SM = Found.Sources->get();
  SourceLocation &Start = Starts[Text->first];
  if (Start.isInvalid())
    Start = SM.getLocForStartOfFile(
        SM.createFileID(llvm::MemoryBuffer::getMemBufferCopy(
            Text->second.original(), Place->File)));
  return Start.getLocWithOffset(Place->Offset);
}

bool SpanDescriber::isSkipped(const UnitFunction &Function) const {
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
        if (Result.ReasonLoc.isInvalid() && Callee->Owner != Caller->Owner &&
            To.Definition)
          Result.ReasonLoc = Edge.Loc;
        if (Seen.emplace(Edge.Loc, Edge.Text).second)
          Result.Edges.push_back(std::move(Edge));
      }
  }
}

void SpanDescriber::add(const LinkedCycle &Cycle) {
  Members All = findMembers(Cycle);
  if (All.empty() || !Added.insert(All).second)
    return;
  CycleResult &Result = Found.Cycles.emplace_back();
  for (StringRef Name : llvm::make_second_range(All))
    Result.Functions.push_back(Name.str());
  Result.Loc = All.begin()->first;
  addCalls(Cycle, Result);
  if (llvm::any_of(Cycle, [&](const LinkedNode *Node) {
        return isSkipped(*Node->Function);
      }))
    Result.Outcome = ReportEntry::Status::Skipped;
  else
    Result.refuse(
        {Result.ReasonLoc, "this call goes to another translation unit"},
        "define them in one file, or inline in headers that one file includes");
  setPositions(Result, Found.Sources->get());
}

UnitResult findSpanningCycles(ArrayRef<UnitSummary> Units,
                              const SourceSet &Sources, const Options &Opts) {
  LinkedGraph Graph(Units);
  SpanDescriber Describer(Sources, Opts);
  for (const LinkedCycle &Cycle : Graph.findCycles())
    Describer.add(Cycle);
  return std::move(Describer.Found);
}

} // namespace unrecurse
