// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Adds members at the end of the class, or replaces an `= default`.

#include "unrecurse/Owners/DestructorEdit.h"
#include "../Rewriting/RuntimeInclude.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

/// As in runtime/unrecurse/owners/links.cuh.
static constexpr unsigned LocalBytes = 1024;

static std::string bodyFor(const Owner &Node, StringRef Indent,
                           StringRef Unit) {
  std::vector<std::string> Links, Conditions;
  for (const FieldDecl *Link : Node.Links)
    Links.push_back(Link->getNameAsString());
  for (const FieldDecl *Member : Node.OpenMembers)
    Conditions.push_back("!unrecurse::HasDestructor<decltype(" +
                         Member->getNameAsString() + ")>::kValue");
  std::string Call = (ReleaseCall + llvm::join(Links, ", ") + ");").str();
  if (Conditions.empty())
    return "{ " + Call + " }";
  std::string Line = ("\n" + Indent + Unit).str();
  return ("{" + Line + "if (" + llvm::join(Conditions, " &&" + Line + "    ") +
          ")" + Line + Unit + Call + "\n" + Indent + "}")
      .str();
}

static bool endsInPublic(const CXXRecordDecl &Class) {
  bool IsPublic = !Class.isClass();
  for (const Decl *Member : Class.decls())
    if (isa<AccessSpecDecl>(Member))
      IsPublic = Member->getAccess() == AS_public;
  return IsPublic;
}

static tooling::Replacement addMembers(const Owner &Node, UserFiles &Files) {
  const CXXRecordDecl &Class = *Node.Class;
  const SourceManager &SM = Class.getASTContext().getSourceManager();
  auto [File, Close] = SM.getDecomposedLoc(Class.getBraceRange().getEnd());
  const UserFile &Source = Files[File];
  StringRef Outer =
      indentAt(Source.Text, SM.getFileOffset(Class.getLocation()));
  std::string Indent =
      indentAt(Source.Text, SM.getFileOffset(SM.getExpansionLoc(
                                Node.Links.front()->getBeginLoc())))
          .str();
  if (Indent.size() <= Outer.size())
    Indent = (Outer + Source.IndentUnit).str();

  StringRef Before = Source.Text.take_front(Close).rtrim(" \t");
  std::string Text = "\n";
  if (!endsInPublic(Class))
    Text += (Outer + "public:\n").str();
  for (const std::string &Member : Node.KeptMembers)
    Text += Indent + Member + " = default;\n";
  Text += Indent + "~" + Class.getNameAsString() + "() " +
          bodyFor(Node, Indent, StringRef(Indent).drop_front(Outer.size())) +
          "\n" + Outer.str();
  return Source.replace(Before.size(), Close - Before.size(), Text);
}

/// Absent unless `= default;` is written out.
static std::optional<tooling::Replacement> replaceDefault(const Owner &Node,
                                                          UserFiles &Files) {
  const SourceManager &SM = Node.Class->getASTContext().getSourceManager();
  SourceLocation Keyword = Node.Destructor->getDefaultLoc();
  if (Keyword.isInvalid() || Keyword.isMacroID())
    return std::nullopt;
  auto [File, Offset] = SM.getDecomposedLoc(Keyword);
  const UserFile &Source = Files[File];
  StringRef Before = Source.Text.take_front(Offset).rtrim(),
            After = Source.Text.substr(Offset + strlen("default")).ltrim();
  if (!Before.consume_back("=") || !After.consume_front(";"))
    return std::nullopt;
  return Source.replace(
      Before.size(), After.begin() - Before.end(),
      bodyFor(Node, indentAt(Source.Text, Offset), Source.IndentUnit));
}

std::optional<ir::Obstacle>
writeDestructors(const Cycle &C, const CycleAnalysis &Unit,
                 const BuildFacts &Build, const PreprocessorLog &Log,
                 UserFiles &Files, CycleResult &Result) {
  auto Found = findOwners(C, Unit, Build);
  if (const auto *Why = std::get_if<ir::Obstacle>(&Found))
    return *Why;
  ArrayRef<Owner> Owners = std::get<0>(Found);
  if (Owners.empty()) {
    Result.Outcome = CycleResult::Status::Skipped;
    return std::nullopt;
  }

  std::vector<tooling::Replacement> Edits;
  CycleReport Report{.Stack = StackKind::Local,
                     .StackReason =
                         "the links of deep nodes wait there to be freed",
                     .LocalBytesPerThread = LocalBytes,
                     .OnDevice = false,
                     .OnHost = true};
  for (const Owner &Node : Owners) {
    bool IsImplicit = Node.Destructor->isImplicit();
    std::optional<tooling::Replacement> Edit =
        IsImplicit ? addMembers(Node, Files) : replaceDefault(Node, Files);
    if (!Edit)
      return ir::Obstacle{Node.Destructor->getLocation().getRawEncoding(),
                          "a macro or a comment is part of its '= default;'",
                          "write that out, with nothing in between"};
    // Instantiations of one template may meet in a cycle.
    if (llvm::is_contained(Edits, *Edit))
      continue;
    Edits.push_back(std::move(*Edit));
    const Decl *Edited = IsImplicit ? cast<Decl>(Node.Class) : Node.Destructor;
    if (auto Include = includeRuntime(Edited, Log, Files);
        Include && !llvm::is_contained(Edits, *Include))
      Edits.push_back(std::move(*Include));

    const ASTContext &Context = Node.Class->getASTContext();
    Report.Calls += Node.Links.size();
    Report.FrameBytes = std::max<unsigned>(
        Report.FrameBytes,
        (Node.IsShared ? 2 : 1) *
            Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity());
  }
  Result.Outcome = CycleResult::Status::Rewritten;
  Result.Edits = std::move(Edits);
  // The cycle's bystanders stay as they are.
  Result.Loc = Owners.front().Destructor->getLocation();
  Result.Functions.clear();
  for (const Owner &Node : Owners)
    Result.Functions.push_back(Node.Destructor->getQualifiedNameAsString());
  Result.Report = std::move(Report);
  return std::nullopt;
}

} // namespace unrecurse
