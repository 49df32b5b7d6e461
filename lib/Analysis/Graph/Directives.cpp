// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds directives in the user's files, parses them and checks that they
/// agree.

#include "Directives.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace clang;

namespace unrecurse {
namespace {

constexpr StringRef Marker = "unrecurse:";

constexpr StringRef Keys[] = {"skip",          "stack",        "max-depth",
                              "block-size",    "shared-bytes", "smallest-first",
                              "reorder-floats"};

constexpr unsigned LargestDepth = 1U << 30;

struct Directive {
  /// What follows the marker, in the file's buffer.
  StringRef Text;
  SourceLocation MarkerLoc;
  /// The next `;`, `{` or `}`, before which its function must be named. Invalid
  /// if the comment trails other code.
  SourceLocation Limit = {};
};

template <class... Ts> llvm::Error failure(const char *Format, Ts... Values) {
  return llvm::createStringError(llvm::formatv(Format, Values...).str());
}

std::string suggest(StringRef Word, ArrayRef<StringRef> Known) {
  StringRef Nearest = *llvm::min_element(Known, [&](StringRef A, StringRef B) {
    return Word.edit_distance_insensitive(A) <
           Word.edit_distance_insensitive(B);
  });
  if (Word.edit_distance_insensitive(Nearest) <= (Nearest.size() + 2) / 3)
    return ("did you mean '" + Nearest + "'?").str();
  return "expected one of " + llvm::join(Known, ", ");
}

llvm::Expected<Setting> parseSetting(StringRef Word, SourceLocation Loc,
                                     const TargetInfo &Target) {
  auto [Key, Value] = Word.split('=');
  if (!llvm::is_contained(Keys, Key))
    return failure("unknown directive '{0}'; {1}", Key.empty() ? Word : Key,
                   suggest(Key, Keys));
  Setting Parsed = {Key, 0, Word, Loc};
  if (Key == "skip" || Key == "reorder-floats") {
    if (Word != Key)
      return failure("'{0}' takes no value", Key);
    return Parsed;
  }
  if (Value.empty())
    return failure("'{0}' needs a value, as in '{0}={1}'", Key,
                   Key == "stack"            ? "local"
                   : Key == "smallest-first" ? "hi-lo"
                                             : "64");
  if (Key == "smallest-first") {
    Parsed.Value = llvm::djbHash(Value);
    return Parsed;
  }
  if (Key == "stack") {
    std::optional<StackKind> Kind = parseStackKind(Value);
    if (!Kind)
      return failure("unknown stack kind '{0}'; {1}", Value,
                     suggest(Value, stackKindNames()));
    Parsed.Value = unsigned(*Kind);
    return Parsed;
  }
  unsigned Largest = Key == "max-depth"    ? LargestDepth
                     : Key == "block-size" ? Target.LargestBlock
                                           : Target.StaticSharedBytes;
  if (Value.getAsInteger(10, Parsed.Value) || Parsed.Value == 0 ||
      Parsed.Value > Largest)
    return failure("'{0}' must be a number from 1 to {1}, not '{2}'", Key,
                   Largest, Value);
  return Parsed;
}

/// Stops at the first error, as the words after it would only repeat it.
std::vector<Setting> parseDirective(const Directive &D,
                                    const TargetInfo &Target,
                                    std::vector<DirectiveError> &Errors) {
  SmallVector<StringRef> Words;
  llvm::SplitString(D.Text, Words);
  if (Words.empty())
    Errors.push_back({D.MarkerLoc, "empty directive; expected one of " +
                                       llvm::join(ArrayRef(Keys), ", ")});
  std::vector<Setting> Settings;
  for (StringRef Word : Words) {
    SourceLocation Loc = D.MarkerLoc.getLocWithOffset(
        Marker.size() + (Word.data() - D.Text.data()));
    llvm::Expected<Setting> Parsed = parseSetting(Word, Loc, Target);
    if (!Parsed) {
      Errors.push_back({Loc, llvm::toString(Parsed.takeError())});
      break;
    }
    Settings.push_back(*Parsed);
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
    : Errors(Errors) {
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
      std::vector<Setting> Parsed = parseDirective(D, *Build.Target, Errors);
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

bool Directives::skips(const FunctionDecl &Function) const {
  return llvm::any_of(Settings.lookup(subjectOf(Function)),
                      [](const Setting &S) { return S.Key == "skip"; });
}

CycleOptions Directives::apply(ArrayRef<const FunctionDecl *> Functions,
                               CycleOptions Options) {
  std::map<StringRef, Setting> Chosen;
  for (const FunctionDecl *Function : Functions) {
    for (const Setting &S : Settings.lookup(subjectOf(*Function))) {
      const Setting &First = Chosen.emplace(S.Key, S).first->second;
      if (First.Value == S.Value)
        continue;
      const SourceManager &Sources =
          Function->getASTContext().getSourceManager();
      Errors.push_back(
          {S.Loc, llvm::formatv(
                      "'{0}' conflicts with '{1}', given for the same cycle "
                      "at {2}",
                      S.Text, First.Text, First.Loc.printToString(Sources))});
    }
  }
  for (const auto &[Key, S] : Chosen) {
    Options.Skip |= Key == "skip";
    Options.ReorderFloats |= Key == "reorder-floats";
    if (Key == "stack")
      Options.Stack = StackKind(S.Value);
    else if (Key == "max-depth")
      Options.MaxDepth = S.Value;
    else if (Key == "block-size")
      Options.BlockSize = S.Value;
    else if (Key == "shared-bytes")
      Options.SharedBytes = S.Value;
    else if (Key == "smallest-first")
      Options.SmallestFirst = S.Text.split('=').second;
  }
  return Options;
}

} // namespace unrecurse
