// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Joins the directives that Clang ran with those that a scan of the text
/// finds.

#include "IncludeGraph.h"
#include "unrecurse/Frontend/Parser.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace clang;
namespace fs = llvm::sys::fs;

namespace unrecurse {
namespace {

class GraphBuilder {
public:
  GraphBuilder(const ParsedUnit &Unit, const CompilerFlags &Flags,
               llvm::vfs::FileSystem &Files);

  IncludeGraph build(ArrayRef<IncludeRecorder::Directive> Executed) &&;

private:
  struct Found {
    std::string Name;
    bool IsBeside = false, IsSystem = false;
  };
  /// An include that reaches a file through a system folder.
  struct Deferred {
    unsigned From;
    Inclusion Edge;
    std::string Name;
  };

  bool isFile(StringRef Path) const;
  std::optional<Found> lookUp(StringRef Includer, const HeaderName &Name) const;
  std::optional<unsigned> find(StringRef Name) const;
  unsigned add(const std::string &Name);
  void link(unsigned From, const HeaderName &Name, Inclusion Edge);
  void follow(const IncludeRecorder::Directive &Executed);
  void scan(unsigned Index);

  const ParsedUnit &Unit;
  const HeaderSearch &Search;
  const CompilerFlags &Flags;
  llvm::vfs::FileSystem &Files;
  IncludeGraph Graph;
  /// A file that links reach from several folders has other neighbours in each.
  std::multimap<fs::UniqueID, unsigned> Indices;
  std::map<fs::UniqueID, StringRef> ParsedTexts;
  std::vector<Deferred> ThroughSystemFolders;
  /// What the files that say `#include MACRO` may mean by it.
  std::set<HeaderName> MacroValues;
  std::set<unsigned> ComputingFiles;
};

} // namespace

static fs::UniqueID identityOf(const Twine &Path) {
  fs::UniqueID Identity{};
  std::ignore = fs::getUniqueID(Path, Identity);
  return Identity;
}

/// With its slash, if there is one.
static StringRef folderOf(StringRef Name) {
  return Name.take_front(Name.rfind('/') + 1);
}

/// The `"name"` or `<name>` that \p Text starts with.
static std::optional<HeaderName> readHeaderName(StringRef Text) {
  bool IsAngled = Text.consume_front("<");
  if (!IsAngled && !Text.consume_front("\""))
    return std::nullopt;
  size_t End = Text.find_first_of(IsAngled ? ">\n" : "\"\n");
  if (End == StringRef::npos || Text[End] == '\n')
    return std::nullopt;
  return HeaderName{Text.take_front(End).str(), IsAngled};
}

static bool hasPragmaOnce(const std::string &Text) {
  StringRef Previous;
  for (RawLexer Lexer(Text); Lexer.next(); Previous = Lexer.spelling())
    if (Previous == "pragma" && Lexer.spelling() == "once")
      return true;
  return StringRef(Text).contains("_Pragma(\"once\")");
}

GraphBuilder::GraphBuilder(const ParsedUnit &Unit, const CompilerFlags &Flags,
                           llvm::vfs::FileSystem &Files)
    : Unit(Unit), Search(Unit.Log.preprocessor().getHeaderSearchInfo()),
      Flags(Flags), Files(Files) {
  for (FileID File : Unit.UserFiles)
    ParsedTexts[Unit.Sources.getFileEntryRefForID(File)->getUniqueID()] =
        Unit.Facts.OriginalText(File);
  for (StringRef Arg : Flags.ClangArgs)
    if (std::optional<HeaderName> Name = readHeaderName(Arg.split('=').second))
      MacroValues.insert(*Name);
}

bool GraphBuilder::isFile(StringRef Path) const {
  llvm::ErrorOr<llvm::vfs::Status> Status = Files.status(Path);
  return Status && Status->isRegularFile();
}

std::optional<GraphBuilder::Found>
GraphBuilder::lookUp(StringRef Includer, const HeaderName &Name) const {
  if (llvm::sys::path::is_absolute(Name.Spelling))
    return isFile(Name.Spelling) ? std::optional(Found{Name.Spelling})
                                 : std::nullopt;
  StringRef Folder = folderOf(Includer);
  if (Folder.empty() && Flags.Dialect == CompilerKind::Clang)
    Folder = "./";
  if (std::string Beside = Folder.str() + Name.Spelling;
      !Name.IsAngled && isFile(Beside))
    return Found{Beside, /*IsBeside=*/true};
  for (const DirectoryLookup &Entry :
       llvm::make_range(Name.IsAngled ? Search.angled_dir_begin()
                                      : Search.search_dir_begin(),
                        Search.search_dir_end()))
    if (std::string Path = resolvePath(Entry.getName(), Name.Spelling);
        isFile(Path))
      return Found{Path, /*IsBeside=*/false, Entry.isSystemHeaderDirectory()};
  return std::nullopt;
}

std::optional<unsigned> GraphBuilder::find(StringRef Name) const {
  auto [Begin, End] = Indices.equal_range(identityOf(Name));
  for (const auto &[Identity, Index] : llvm::make_range(Begin, End))
    if (identityOf(folderOf(Graph[Index].Name) + ".") ==
            identityOf(folderOf(Name) + ".") ||
        hasPragmaOnce(Graph[Index].Text))
      return Index;
  return std::nullopt;
}

unsigned GraphBuilder::add(const std::string &Name) {
  if (std::optional<unsigned> Known = find(Name))
    return *Known;
  fs::UniqueID Identity = identityOf(Name);
  IncludedFile &File = Graph.emplace_back(IncludedFile{Name});
  if (auto Parsed = ParsedTexts.find(Identity); Parsed != ParsedTexts.end())
    File.Text = Parsed->second;
  else if (auto Buffer = Files.getBufferForFile(Name))
    File.Text = (*Buffer)->getBuffer();
  else
    File.Obstacle = "cannot be read";
  return Indices.emplace(Identity, Graph.size() - 1)->second;
}

void GraphBuilder::link(unsigned From, const HeaderName &Name, Inclusion Edge) {
  std::optional<Found> Target = lookUp(Graph[From].Name, Name);
  if (!Target)
    return;
  Edge.Spelling = Name.Spelling;
  Edge.IsBeside = Target->IsBeside;
  if (Target->IsSystem)
    return ThroughSystemFolders.push_back({From, Edge, Target->Name});
  Edge.Target = add(Target->Name);
  // Only a name in quotes is looked for beside a copy first.
  if (Edge.Is == Inclusion::Kind::Computed &&
      (Name.IsAngled || llvm::sys::path::is_absolute(Name.Spelling)))
    Graph[Edge.Target].Obstacle = "is included through a macro";
  else
    Graph[From].Includes.push_back(std::move(Edge));
}

/// Gives files the names by which they are first read, and finds what the text
/// alone does not tell.
void GraphBuilder::follow(const IncludeRecorder::Directive &Executed) {
  const SourceManager &Sources = Unit.Sources;
  OptionalFileEntryRef Includer =
      Sources.getFileEntryRefForID(Sources.getFileID(Executed.Hash));
  std::string Name = Executed.File.getName().str();
  std::optional<unsigned> From =
      Includer ? find(Includer->getName()) : std::nullopt;
  if (!Includer && !Executed.IsSystem) {
    unsigned Target = add(Name);
    Graph.front().Includes.push_back(
        {Inclusion::Kind::Forced, Executed.Name.Spelling, 0, Target});
  } else if (!From || Executed.IsNext) {
    // What a system header includes counts as one too, wherever it is found.
    std::optional<Found> Target = lookUp("/", {Executed.Name.Spelling, true});
    if (find(Name) || !Executed.IsSystem || (Target && !Target->IsSystem))
      Graph[add(Name)].Obstacle = From ? "is included with #include_next"
                                       : "is included by a system header";
  } else if (Executed.IsComputed) {
    link(*From, Executed.Name, {Inclusion::Kind::Computed});
  } else if (std::optional<Found> Target =
                 lookUp(Graph[*From].Name, Executed.Name);
             Target && !Target->IsSystem) {
    add(Target->Name);
  }
}

void GraphBuilder::scan(unsigned Index) {
  StringRef Text = Graph[Index].Text;
  // The first tokens of the directive on this line, and the last two of any.
  SmallVector<StringRef, 4> Directive;
  StringRef Previous, BeforePrevious;
  for (RawLexer Lexer(Text); Lexer.next();
       BeforePrevious = std::exchange(Previous, Lexer.spelling())) {
    if (Lexer.token().isAtStartOfLine())
      Directive.clear();
    if (Directive.empty() && !Lexer.startsDirective())
      continue;
    Directive.push_back(Lexer.spelling());
    StringRef Keyword = Directive.size() > 1 ? Directive[1] : "";
    std::optional<HeaderName> Name =
        readHeaderName(Text.substr(Lexer.offset()));
    if (Directive.size() == 2 && Keyword == "include_next")
      Graph[Index].Obstacle = "uses #include_next";
    else if (Directive.size() == 3 && Keyword == "include" && !Name)
      ComputingFiles.insert(Index);
    else if (Directive.size() == 3 && Keyword == "include")
      link(Index, *Name, {Inclusion::Kind::Written, "", Lexer.offset()});
    else if (Name && BeforePrevious == "__has_include")
      link(Index, *Name, {Inclusion::Kind::Probed, "", Lexer.offset()});
    else if (Name && Directive.size() == 4 && Keyword == "define")
      MacroValues.insert(*Name);
  }
}

IncludeGraph
GraphBuilder::build(ArrayRef<IncludeRecorder::Directive> Executed) && {
  add(Unit.Sources.getFileEntryRefForID(Unit.Sources.getMainFileID())
          ->getName()
          .str());
  for (const IncludeRecorder::Directive &Next : Executed)
    follow(Next);

  std::set<std::pair<unsigned, HeaderName>> Tried;
  for (unsigned Scanned = 0; Scanned < Graph.size();) {
    while (Scanned < Graph.size())
      scan(Scanned++);
    for (unsigned Index : ComputingFiles)
      for (const HeaderName &Name : MacroValues)
        if (Tried.insert({Index, Name}).second)
          link(Index, Name, {Inclusion::Kind::Computed});
  }

  for (auto &[From, Edge, Name] : ThroughSystemFolders) {
    std::optional<unsigned> Target = find(Name);
    if (!Target)
      continue;
    Edge.Target = *Target;
    if (Edge.Is == Inclusion::Kind::Computed)
      Graph[*Target].Obstacle = "is included through a macro";
    else
      Graph[From].Includes.push_back(std::move(Edge));
  }
  return std::move(Graph);
}

void IncludeRecorder::InclusionDirective(SourceLocation Hash,
                                         const Token &Keyword,
                                         StringRef Spelling, bool IsAngled,
                                         CharSourceRange NameRange,
                                         OptionalFileEntryRef File, StringRef,
                                         StringRef, const Module *, bool,
                                         SrcMgr::CharacteristicKind Kind) {
  if (File)
    Executed.push_back({Hash,
                        {Spelling.str(), IsAngled},
                        *File,
                        NameRange.getBegin().isMacroID(),
                        Keyword.getIdentifierInfo()->isStr("include_next"),
                        SrcMgr::isSystem(Kind)});
}

IncludeGraph IncludeRecorder::graph(const ParsedUnit &Unit,
                                    const CompilerFlags &Flags,
                                    llvm::vfs::FileSystem &Files) const {
  return GraphBuilder(Unit, Flags, Files).build(Executed);
}

} // namespace unrecurse
