// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Names the calls that may leave a unit, and the functions that they may reach
/// in it, so that the names agree between units.

#include "CallGraph.h"
#include "Directives.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unrecurse {
namespace {

class LinkageBuilder {
public:
  LinkageBuilder(ASTContext &Context, const Directives &Comments,
                 const BuildFacts &Build)
      : Context(Context), Sources(Context.getSourceManager()),
        Comments(Comments), Mangler(Context),
        IndirectSides(Build.RelocatableDeviceCode ? DeviceSide | HostSide
                                                  : HostSide) {}

  Linkage build(const CallGraph &Graph);

private:
  std::optional<FilePlace> placeOf(SourceLocation Loc) const;
  std::string directName(const FunctionDecl &Function);
  std::string virtualName(const FunctionDecl &Method,
                          const CXXRecordDecl &Object);
  std::string pointerName(QualType Function) const;

  Sides openSides(const CallNode &Caller, const LinkedCall &Call) const;
  bool leavesUnit(const CallNode &Node) const;
  std::vector<std::string> symbolsOf(const CallNode &Node);
  std::vector<UnitCall> callsOf(const CallNode &Node);

  const ASTContext &Context;
  const SourceManager &Sources;
  const Directives &Comments;
  ASTNameGenerator Mangler;
  /// Without `-rdc`, device code has no pointers to another unit's functions.
  Sides IndirectSides;
  /// The nodes that reach a call which may leave the unit, and the functions
  /// among them by their place in the result.
  llvm::DenseSet<const CallNode *> Leaving;
  llvm::DenseMap<const CallNode *, unsigned> Indices;
};

} // namespace

/// A host function and a device function may have the same name.
static llvm::SmallVector<std::string, 2> symbolsFor(StringRef Name, Sides On) {
  llvm::SmallVector<std::string, 2> Symbols;
  for (Sides Side : {DeviceSide, HostSide})
    if ((On & Side) && !Name.empty())
      Symbols.push_back(llvm::formatv("{0} {1}", Side, Name));
  return Symbols;
}

std::optional<FilePlace> LinkageBuilder::placeOf(SourceLocation Loc) const {
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry || Sources.isInSystemHeader(Loc))
    return std::nullopt;
  return FilePlace{Entry->getName().str(), Offset};
}

/// Empty if no other unit can name it.
std::string LinkageBuilder::directName(const FunctionDecl &Function) {
  if (Function.isInvalidDecl() || !Function.isExternallyVisible())
    return "";
  return Mangler.getName(&Function);
}

std::string LinkageBuilder::virtualName(const FunctionDecl &Method,
                                        const CXXRecordDecl &Object) {
  // Unrelated programs may each have a class of this name.
  const CXXRecordDecl *Class = Object.getDefinition();
  OptionalFileEntryRef File = Sources.getFileEntryRefForID(
      Class ? Sources.getFileID(Sources.getExpansionLoc(Class->getLocation()))
            : FileID());
  std::string Name = directName(Method);
  if (!File || Name.empty())
    return "";
  QualType Type = Context.getCanonicalTagType(Class);
  return llvm::formatv("{0} in {1} of {2}:{3}", Name, Type.getAsString(),
                       File->getUniqueID().getDevice(),
                       File->getUniqueID().getFile());
}

std::string LinkageBuilder::pointerName(QualType Function) const {
  QualType Signature = signatureOf(Function, Context);
  return isExternallyVisible(Signature->getLinkage()) ? Signature.getAsString()
                                                      : "";
}

/// Where an indirect call may have targets in other units. A library's do not
/// count, or all users of `shared_ptr` or `std::function` would make one cycle.
Sides LinkageBuilder::openSides(const CallNode &Caller,
                                const LinkedCall &Call) const {
  bool IsOpen = Caller.Function && !Call.Target->Function &&
                !Call.Target->HasAllTargets &&
                !Sources.isInSystemHeader(Call.Site->Loc);
  return IsOpen ? Caller.RunsOn & IndirectSides : 0;
}

bool LinkageBuilder::leavesUnit(const CallNode &Node) const {
  return !Node.OuterCalls.empty() ||
         llvm::any_of(Node.Calls, [&](const LinkedCall &Call) {
           return Leaving.contains(Call.Target) || openSides(Node, Call);
         });
}

std::vector<std::string> LinkageBuilder::symbolsOf(const CallNode &Node) {
  const FunctionDecl &Function = *Node.Function;
  std::vector<std::string> Symbols;
  if (isInSystemHeader(Function))
    return Symbols;
  auto Add = [&](StringRef Name, Sides On) {
    llvm::append_range(Symbols, symbolsFor(Name, Node.RunsOn & On));
  };
  Add(directName(Function), Node.RunsOn);
  if (Node.IsAddressTaken)
    Add(pointerName(Function.getType()), IndirectSides);

  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (!isVirtual(Method))
    return Symbols;
  auto AddAsMemberOf = [&](const CXXRecordDecl *Class) {
    if (const CXXMethodDecl *Named =
            Method->getCanonicalDecl()->getCorrespondingMethodInClass(
                Class, /*MayBeBase=*/true))
      Add(virtualName(*Named, *Class), IndirectSides);
    return true;
  };
  AddAsMemberOf(Method->getParent());
  Method->getParent()->forallBases(AddAsMemberOf);
  return Symbols;
}

std::vector<UnitCall> LinkageBuilder::callsOf(const CallNode &Node) {
  std::vector<UnitCall> Calls;
  auto Add = [&](const ScannedCall &Site, auto Target) {
    Calls.push_back({Target, placeOf(Site.Loc), isIndirect(Site.Kind)});
  };
  auto AddOuter = [&](const ScannedCall &Site, StringRef Name, Sides On) {
    for (const std::string &Symbol : symbolsFor(Name, On))
      Add(Site, Symbol);
  };
  auto AddInner = [&](const ScannedCall &Site, const CallNode *Target) {
    if (auto Kept = Indices.find(Target); Kept != Indices.end())
      Add(Site, Kept->second);
  };

  for (const OuterCall &Call : Node.OuterCalls)
    AddOuter(*Call.Site, directName(*Call.Callee), Call.On);
  for (const LinkedCall &Call : Node.Calls) {
    const ScannedCall &Site = *Call.Site;
    if (Call.Target->Function) {
      AddInner(Site, Call.Target);
      continue;
    }
    for (const LinkedCall &Last : Call.Target->Calls)
      AddInner(Site, Last.Target);
    for (const OuterCall &Last : Call.Target->OuterCalls)
      AddOuter(Site, directName(*Last.Callee), Last.On);
    if (Sides On = openSides(Node, Call))
      AddOuter(Site,
               Site.Kind == CallKind::Virtual
                   ? virtualName(*Site.Callee, *Site.Object)
                   : pointerName(Site.Pointee),
               On);
  }
  return Calls;
}

Linkage LinkageBuilder::build(const CallGraph &Graph) {
  std::vector<const CallNode *> Kept;
  for (const Component &Group : Graph.components()) {
    if (llvm::none_of(Group.Nodes,
                      [&](const CallNode *Node) { return leavesUnit(*Node); }))
      continue;
    Leaving.insert_range(Group.Nodes);
    for (const CallNode *Node : Group.Nodes)
      if (Node->Function) {
        Indices[Node] = Kept.size();
        Kept.push_back(Node);
      }
  }

  Linkage Result;
  Result.HasMain = Graph.hasMain();
  for (const CallNode *Node : Kept) {
    const FunctionDecl &Written = writtenForm(*Node->Function);
    const FunctionDecl &Outer = writtenForm(outermostFunction(Written));
    Result.Functions.push_back(
        {.Name = Outer.getQualifiedNameAsString(),
         .LocalName =
             &Outer == &Written ? "" : Written.getQualifiedNameAsString(),
         .Definition = placeOf(Outer.getLocation()),
         .IsSkipped = Comments.skips(Written) || Comments.skips(Outer),
         .Component = Node->Component.value_or(0),
         .Symbols = symbolsOf(*Node),
         .Calls = callsOf(*Node)});
  }
  return Result;
}

Linkage describeLinkage(ASTContext &Context, const CallGraph &Graph,
                        const Directives &Comments, const BuildFacts &Build) {
  return LinkageBuilder(Context, Comments, Build).build(Graph);
}

} // namespace unrecurse
