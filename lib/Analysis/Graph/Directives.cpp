// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds directives in the user's files, parses them and checks that they
/// agree.

#include "Directives.h"
#include "unrecurse/Settings/Choices.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace clang;

namespace unrecurse {
namespace {

constexpr StringRef Marker = "unrecurse:";

struct Directive {
  /// What follows the marker, in the file's buffer.
  StringRef Text;
  SourceLocation MarkerLoc;
  /// The next `;`, `{` or `}`, before which its function must be named. Invalid
  /// if the comment trails other code.
  SourceLocation Limit = {};
};

/// Stops at the first error, as the words after it would only repeat it.
std::vector<PlacedSetting> parseDirective(const Directive &D,
                                          const TargetInfo &Target,
                                          std::vector<DirectiveError> &Errors) {
  SmallVector<StringRef> Words;
  llvm::SplitString(D.Text, Words);
  if (Words.empty())
    Errors.push_back({D.MarkerLoc, "empty directive; expected one of " +
                                       llvm::join(Setting::keys(), ", ")});
  std::vector<PlacedSetting> Settings;
  for (StringRef Word : Words) {
    SourceLocation Loc = D.MarkerLoc.getLocWithOffset(
        Marker.size() + (Word.data() - D.Text.data()));
    llvm::Expected<Setting> Parsed = Setting::parse(Word, Target);
    if (!Parsed) {
      Errors.push_back({Loc, llvm::toString(Parsed.takeError())});
      break;
    }
    Settings.push_back({*Parsed, Loc});
  }
  return Settings;
}

/// Adds the lines of \p Comment that start with the marker.
void readComment(StringRef Comment, SourceLocation Loc,
                 std::vector<Directive> &Found) {
  StringRef Body =
      Comment.starts_with("/*") ? Comment.drop_back(2).rtrim('*') : Comment;
  for (StringRef Line : llvm::split(Body, '\n')) {
    Line = Line.ltrim(" \t/*!");
    SourceLocation Start = Loc.getLocWithOffset(Line.data() - Comment.data());
    if (Line.consume_front(Marker) && !Line.starts_with(":"))
      Found.push_back({Line, Start});
  }
}

std::vector<Directive> findDirectives(FileID File, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  if (!Sources.getBufferData(File).contains(Marker))
    return {};

  std::vector<Directive> Found, Waiting;
  auto EndWaiting = [&](SourceLocation Limit) {
    for (Directive D : std::exchange(Waiting, {}))
      Found.push_back({D.Text, D.MarkerLoc, Limit});
  };
  bool AfterStatement = false;
  SourceLocation End = Sources.getLocForEndOfFile(File);
  for (RawLexer Raw({Sources.getLocForStartOfFile(File), End}, Sources,
                    Context.getLangOpts(), /*KeepsComments=*/true);
       Raw.next();) {
    const Token &Next = Raw.token();
    AfterStatement &= !Next.isAtStartOfLine();
    if (Next.is(tok::comment)) {
      readComment({Sources.getCharacterData(Raw.location()), Next.getLength()},
                  Raw.location(),
                  AfterStatement || Raw.inDirective() ? Found : Waiting);
      continue;
    }
    AfterStatement = Next.isOneOf(tok::semi, tok::r_brace);
    if (!Raw.inDirective() && (AfterStatement || Next.is(tok::l_brace)))
      EndWaiting(Raw.location());
  }
  EndWaiting(End);
  return Found;
}

/// What a directive for \p Function stands before.
const Decl *subjectOf(const FunctionDecl &Function) {
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function);
      Destructor && Destructor->isImplicit())
    return writtenForm(*Destructor->getParent()).getCanonicalDecl();
  return Function.getCanonicalDecl();
}

} // namespace

Directives::Directives(const ASTContext &Context, const UserDeclarations &User,
                       const BuildFacts &Build,
                       std::vector<DirectiveError> &Errors)
    : Build(Build), Errors(Errors) {
  const SourceManager &Sources = Context.getSourceManager();
  // Within one inclusion of a file, locations are ordered like offsets.
  std::multimap<SourceLocation, const Decl *> Names;
  for (const FunctionDecl *Function : User.Written)
    Names.emplace(Sources.getExpansionLoc(Function->getLocation()), Function);
  for (const CXXRecordDecl *Class : User.Classes)
    Names.emplace(Sources.getExpansionLoc(Class->getLocation()), Class);

  for (FileID File : userFiles(Sources)) {
    for (const Directive &D : findDirectives(File, Context)) {
      if (Build.isSkipped(D.MarkerLoc))
        continue;
      size_t ErrorsBefore = Errors.size();
      std::vector<PlacedSetting> Parsed =
          parseDirective(D, *Build.Target, Errors);
      auto Name = Names.lower_bound(D.MarkerLoc);
      if (Name != Names.end() && Name->first < D.Limit) {
        // One macro may define several functions.
        for (auto [Loc, Named] :
             llvm::make_range(Names.equal_range(Name->first)))
          llvm::append_range(Settings[Named->getCanonicalDecl()], Parsed);
      } else if (Errors.size() == ErrorsBefore && !Build.isSkipped(D.Limit)) {
        Errors.push_back(
            {D.MarkerLoc,
             "directive belongs to no function; put it on its own line just "
             "before a function's definition or declaration"});
      }
    }
  }
}

/// To ask for a stack is to ask for a loop, whatever the choices file says.
static bool isOverridden(const Setting &Chosen, const Setting &Directed) {
  return Chosen.key() == Directed.key() ||
         (Chosen.key() == "skip" && Directed.key() == "stack");
}

static CycleOptions combine(const Choice *Entry,
                            ArrayRef<PlacedSetting> Directed,
                            CycleOptions Options) {
  if (Entry)
    for (const Setting &Chosen : Entry->Settings)
      if (llvm::none_of(Directed, [&](const Setting &S) {
            return isOverridden(Chosen, S);
          }))
        Chosen.applyTo(Options);
  for (const Setting &S : Directed)
    S.applyTo(Options);
  return Options;
}

bool Directives::skips(const FunctionDecl &Function) const {
  return combine(Build.ChoiceFor(Function),
                 Settings.lookup(subjectOf(Function)), {})
      .Skip;
}

CycleOptions Directives::apply(ArrayRef<const FunctionDecl *> Functions,
                               CycleOptions Options) {
  const Choice *Entry = nullptr;
  std::vector<PlacedSetting> Directed;
  for (const FunctionDecl *Function : Functions) {
    if (!Entry)
      Entry = Build.ChoiceFor(*Function);
    for (const PlacedSetting &S : Settings.lookup(subjectOf(*Function))) {
      auto First = std::ranges::find(Directed, S.key(), &Setting::key);
      if (First == Directed.end())
        Directed.push_back(S);
      else if (First->Value != S.Value)
        Errors.push_back(
            {S.Loc, llvm::formatv(
                        "'{0}' conflicts with '{1}', given for the same cycle "
                        "at {2}",
                        S.Text, First->Text,
                        First->Loc.printToString(
                            Function->getASTContext().getSourceManager()))});
    }
  }
  return combine(Entry, Directed, std::move(Options));
}

bool Directives::isDirected(const FunctionDecl &Function) const {
  return !Settings.lookup(subjectOf(Function)).empty();
}

} // namespace unrecurse
