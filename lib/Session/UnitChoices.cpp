// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Looks functions up, and finds the entries that no cycle uses. An entry is
/// not called unused if another unit or configuration may well use it.

#include "UnitChoices.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace unrecurse {

static StringRef realPathOf(FileID File, const SourceManager &SM) {
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  return Entry ? SM.getFileManager().getCanonicalName(*Entry) : "";
}

FunctionName UnitChoices::nameOf(const FunctionDecl &Definition) const {
  const SourceManager &SM = Parsed.Sources;
  return {
      realPathOf(SM.getFileID(SM.getExpansionLoc(Definition.getLocation())), SM)
          .str(),
      Definition.getQualifiedNameAsString()};
}

const Choice *UnitChoices::find(const FunctionDecl &Definition) const {
  if (File.entries().empty())
    return nullptr;
  auto Entry = File.entries().find(nameOf(Definition));
  return Entry == File.entries().end() ? nullptr : &Entry->second;
}

ChoiceReport UnitChoices::claim(const Cycle &C) {
  ChoiceReport Report = {nameOf(*C.Members.front().Definition)};
  const Choice *First = nullptr;
  auto Claim = [&](const FunctionDecl *Definition) {
    const Choice *Entry = find(*Definition);
    if (!Entry)
      return;
    if (!First) {
      First = Entry;
      Report = {nameOf(*Definition),
                toString(Entry->Settings),
                {File.path(), Entry->Line}};
    }
    // An overload may follow it in another cycle.
    if (const Choice *&Leader = Followed[Entry]; Leader != Entry)
      Leader = First;
  };
  for (const CycleMember &Member : C.Members) {
    Claim(Member.Definition);
    llvm::for_each(Member.InnerLambdas, Claim);
  }
  return Report;
}

/// Whether a branch that the preprocessor skipped in \p File has the last part
/// of the name \p Function.
static bool isInSkippedCode(StringRef Function, FileID File,
                            const ParsedUnit &Parsed) {
  StringRef Word = Function.substr(Function.rfind(':') + 1);
  StringRef Text = Parsed.Sources.getBufferData(File);
  for (size_t At = Text.find(Word); At < Text.size();
       At = Text.find(Word, At + 1))
    if (Parsed.Facts.isSkipped(Parsed.Sources.getComposedLoc(File, At)))
      return true;
  return false;
}

namespace {

struct DefinitionFinder : ConstDynamicRecursiveASTVisitor {
  DefinitionFinder(const SourceManager &SM, FileID File) : SM(SM), File(File) {}

  bool TraverseDecl(const Decl *D) override {
    return (D && SM.isInSystemHeader(D->getLocation())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() &&
        SM.getFileID(SM.getExpansionLoc(Function->getLocation())) == File)
      Found.push_back(Function);
    return true;
  }

  const SourceManager &SM;
  FileID File;
  std::vector<const FunctionDecl *> Found;
};

} // namespace

/// With other instantiations or overriders, or as host code.
static bool mayRecurseElsewhere(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return Function->isTemplated() || (Method && Method->isVirtual()) ||
         !Function->hasAttr<CUDADeviceAttr>();
}

std::string UnitChoices::whyUnused(const FunctionName &Name,
                                   const Linkage &Links) const {
  if (!llvm::sys::fs::exists(Name.File))
    return "there is no file '" + Name.File + "'";
  auto Source = llvm::find_if(Parsed.UserFiles, [&](FileID Read) {
    return realPathOf(Read, Parsed.Sources) == Name.File;
  });
  if (Source == Parsed.UserFiles.end() ||
      isInSkippedCode(Name.Function, *Source, Parsed))
    return "";
  DefinitionFinder Finder(Parsed.Sources, *Source);
  Finder.TraverseAST(Parsed.Context);
  llvm::erase_if(Finder.Found, [&](const FunctionDecl *Function) {
    return Function->getQualifiedNameAsString() != Name.Function;
  });
  if (Finder.Found.empty())
    return "its file defines no such function";
  // The cycle may go through other units.
  if (Parsed.Facts.RelocatableDeviceCode ||
      std::ranges::count(Links.Functions, Name.Function, &UnitFunction::Name) ||
      llvm::any_of(Finder.Found, mayRecurseElsewhere))
    return "";
  return "it is not recursive";
}

std::map<std::string, std::string>
UnitChoices::review(const Linkage &Links) const {
  std::map<std::string, std::string> Notes;
  for (const auto &[Name, Entry] : File.entries()) {
    auto Leader = Followed.find(&Entry);
    if (Leader != Followed.end() && Leader->second == &Entry) {
      Notes[File.placeOf(Entry)] = "";
      continue;
    }
    std::string Why =
        Leader == Followed.end()
            ? whyUnused(Name, Links)
            : "its cycle follows line " + std::to_string(Leader->second->Line);
    if (!Why.empty())
      Notes[File.placeOf(Entry)] =
          "the entry for '" + Name.Function + "' is not used, as " + Why;
  }
  return Notes;
}

} // namespace unrecurse
