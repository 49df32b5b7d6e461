// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Adds members at the end of the class, or replaces an `= default`.

#include "Checks.h"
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

static DestructorEdit addMembers(const Owner &Node, const BuildFacts &Build) {
  const CXXRecordDecl &Class = *Node.Class;
  const SourceManager &SM = Class.getASTContext().getSourceManager();
  auto [File, Close] = SM.getDecomposedLoc(Class.getBraceRange().getEnd());
  StringRef Source = Build.OriginalText(File);
  StringRef Outer = indentAt(Source, SM.getFileOffset(Class.getLocation()));
  std::string Indent = indentAt(Source, SM.getFileOffset(SM.getExpansionLoc(
                                            Node.Links.front()->getBeginLoc())))
                           .str();
  if (Indent.size() <= Outer.size())
    Indent = (Outer + findIndentUnit(Source, "").value_or("  ")).str();

  StringRef Before = Source.take_front(Close).rtrim(" \t");
  std::string Text = "\n";
  if (!endsInPublic(Class))
    Text += (Outer + "public:\n").str();
  for (const std::string &Member : Node.KeptMembers)
    Text += Indent + Member + " = default;\n";
  Text += Indent + "~" + Class.getNameAsString() + "() " +
          bodyFor(Node, Indent, StringRef(Indent).drop_front(Outer.size())) +
          "\n" + Outer.str();
  return {Node.Destructor,       &Class, File, Before.size(),
          Close - Before.size(), Text};
}

/// Absent unless `= default;` is written out.
static std::optional<DestructorEdit> replaceDefault(const Owner &Node,
                                                    const BuildFacts &Build) {
  const SourceManager &SM = Node.Class->getASTContext().getSourceManager();
  SourceLocation Keyword = Node.Destructor->getDefaultLoc();
  if (Keyword.isInvalid() || Keyword.isMacroID())
    return std::nullopt;
  auto [File, Offset] = SM.getDecomposedLoc(Keyword);
  StringRef Source = Build.OriginalText(File);
  StringRef Before = Source.take_front(Offset).rtrim(),
            After = Source.substr(Offset + strlen("default")).ltrim();
  if (!Before.consume_back("=") || !After.consume_front(";"))
    return std::nullopt;
  return DestructorEdit{Node.Destructor,
                        Node.Destructor,
                        File,
                        Before.size(),
                        size_t(After.begin() - Before.end()),
                        bodyFor(Node, indentAt(Source, Offset),
                                findIndentUnit(Source, "").value_or("  "))};
}

std::variant<OwnerRewrite, Obstacle> rewriteOwners(const Cycle &C,
                                                   const CycleAnalysis &Unit,
                                                   const BuildFacts &Build) {
  auto Found = findOwners(C, Unit, Build);
  if (const auto *Why = std::get_if<Obstacle>(&Found))
    return *Why;

  std::vector<DestructorEdit> Edits;
  CycleReport Report{.Stack = StackKind::Local,
                     .StackReason =
                         "the links of deep nodes wait there to be freed",
                     .LocalBytesPerThread = LocalBytes,
                     .OnDevice = false,
                     .OnHost = true};
  // Instantiations of one template may meet in a cycle.
  llvm::SmallPtrSet<const CXXRecordDecl *, 2> Seen;
  for (const Owner &Node : std::get<0>(Found)) {
    std::optional<DestructorEdit> Edit = Node.Destructor->isImplicit()
                                             ? addMembers(Node, Build)
                                             : replaceDefault(Node, Build);
    if (!Edit)
      return obstacle(Node.Destructor->getLocation(),
                      "a macro or a comment is part of its '= default;'",
                      "write that out, with nothing in between");
    Edits.push_back(std::move(*Edit));
    if (!Seen.insert(Node.Class).second)
      continue;

    const ASTContext &Context = Node.Class->getASTContext();
    Report.Calls += Node.Links.size();
    Report.FrameBytes = std::max<unsigned>(
        Report.FrameBytes,
        (Node.IsShared ? 2 : 1) *
            Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity());
  }
  return OwnerRewrite{std::move(Edits), std::move(Report)};
}

} // namespace unrecurse
