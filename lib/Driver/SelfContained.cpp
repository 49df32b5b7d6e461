// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Picks the runtime's headers by the names that a text mentions. Each header
/// includes what it uses. Names are matched as words, so a doubt adds a header.

#include "SelfContained.h"
#include "unrecurse/Emission/Edits.h"
#include "unrecurse/Frontend/Toolchain.h"
#include "unrecurse/Source/RawLexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {
namespace {

using Words = std::set<StringRef>;

struct Part {
  std::unique_ptr<MemoryBuffer> Text;
  /// By the line that includes it.
  std::map<StringRef, Part *> Includes;
  Words Declared, Mentioned;
  bool IsNeeded = false;
};

class Runtime {
public:
  Expected<Part *> read(const std::string &Path);
  void needDeclarationsOf(const Words &Used);

private:
  std::map<std::string, Part> Parts;
};

} // namespace

/// Declared gets the macros, and the classes, aliases, functions and constants
/// that \p Header seems to declare in a namespace.
static void findNames(Part &Header) {
  StringRef Last, BeforeLast;
  // Of the brackets that are not a namespace's.
  unsigned Depth = 0;
  for (RawLexer Lexer(Header.Text->getBuffer()); Lexer.next();) {
    StringRef Token = Lexer.spelling();
    Header.Mentioned.insert(Token);
    if (Lexer.inDirective()) {
      if (Last == "define")
        Header.Declared.insert(Token);
    } else {
      bool FollowsName =
          is_contained({"class", "struct", "union", "enum"}, BeforeLast)
              ? !is_contained({",", ">", ">>"}, Token)
              : is_contained({"(", "=", "["}, Token);
      if (Depth == 0 && FollowsName && !isRuntimeMacro(Last))
        Header.Declared.insert(Last);
      if (is_contained({"(", "{"}, Token))
        Depth += Last != "namespace" && BeforeLast != "namespace";
      else if (is_contained({")", "}"}, Token) && Depth != 0)
        --Depth;
    }
    BeforeLast = std::exchange(Last, Token);
  }
}

/// The words of \p Text that may name something of the runtime.
static Words wordsForRuntime(StringRef Text) {
  Words All, Qualified;
  StringRef Last, BeforeLast;
  bool OpensNamespace = false;
  for (RawLexer Lexer(Text); Lexer.next();) {
    StringRef Word = Lexer.word();
    All.insert(Word);
    if (isRuntimeMacro(Word) ||
        (Last == "::" && is_contained({"unrecurse", "detail"}, BeforeLast)))
      Qualified.insert(Word);
    // As in `using namespace unrecurse;` and `namespace ur = unrecurse;`.
    OpensNamespace |=
        Last == "unrecurse" && is_contained({";", "{"}, Lexer.spelling());
    BeforeLast = std::exchange(Last, Lexer.spelling());
  }
  Qualified.erase("detail");
  return OpensNamespace ? All : Qualified;
}

Expected<Part *> Runtime::read(const std::string &Path) {
  auto [Entry, IsNew] = Parts.try_emplace(realPath(Path));
  Part &Header = Entry->second;
  if (!IsNew)
    return &Header;
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  Header.Text = std::move(*Text);

  for (StringRef Line : split(Header.Text->getBuffer(), '\n')) {
    StringRef Name = Line;
    if (!Name.consume_front("#include \""))
      continue;
    Part *&Included = Header.Includes[Line];
    if (Error Failure =
            read((sys::path::parent_path(Path) + "/" + Name.split('"').first)
                     .str())
                .moveInto(Included))
      return Failure;
  }
  findNames(Header);
  return &Header;
}

static void need(Part &Header) {
  if (!std::exchange(Header.IsNeeded, true))
    for (Part *Included : make_second_range(Header.Includes))
      need(*Included);
}

void Runtime::needDeclarationsOf(const Words &Used) {
  for (StringRef Name : Used) {
    // If a macro declares it, any header that mentions it may be the one.
    bool IsSeen = any_of(make_second_range(Parts), [&](const Part &Header) {
      return Header.Declared.contains(Name);
    });
    for (Part &Header : make_second_range(Parts))
      if ((IsSeen || isRuntimeMacro(Name) ? Header.Declared : Header.Mentioned)
              .contains(Name))
        need(Header);
  }
}

/// Appends the needed parts under \p Header as the preprocessor would meet
/// them, without comments.
static void expand(const Part &Header, std::set<const Part *> &Seen,
                   std::string &Out) {
  if (!Seen.insert(&Header).second)
    return;
  for (StringRef Line : split(Header.Text->getBuffer(), '\n'))
    if (auto It = Header.Includes.find(Line); It != Header.Includes.end())
      expand(*It->second, Seen, Out);
    else if (Header.IsNeeded && !Line.empty() &&
             !Line.ltrim().starts_with("//"))
      Out += (Line + "\n").str();
}

static Expected<std::string> runtimeFor(const SourceSet &Sources,
                                        StringRef Executable) {
  Expected<std::string> Folder = findRuntimeDir(Executable);
  if (!Folder)
    return Folder.takeError();
  Runtime Headers;
  Expected<Part *> Root = Headers.read((*Folder + "/" + RuntimeHeader).str());
  if (!Root)
    return Root.takeError();

  // The root includes everything, but needs only what it names.
  (*Root)->IsNeeded = true;
  Headers.needDeclarationsOf(wordsForRuntime((*Root)->Text->getBuffer()));
  for (const auto &[Path, File] : Sources)
    Headers.needDeclarationsOf(wordsForRuntime(File.rewritten()));
  std::string Text;
  std::set<const Part *> Seen;
  expand(**Root, Seen, Text);

  // Without the root's include guard, a second text may bring other parts.
  StringRef Inside = StringRef(Text).split('\n').second.split('\n').second;
  return "// The runtime of unrecurse: Apache-2.0 WITH LLVM-exception\n" +
         Inside.rtrim().rsplit('\n').first.str() + "\n";
}

/// Each `#include` of the runtime, from its first token to its last.
static std::vector<StringRef> findIncludes(StringRef Text) {
  const std::string Wanted[] = {("#include<" + RuntimeHeader + ">").str(),
                                ("#include\"" + RuntimeHeader + "\"").str()};
  std::vector<StringRef> Found;
  size_t Start = 0;
  std::string Directive;
  for (RawLexer Lexer(Text); Lexer.next();) {
    if (Lexer.startsDirective()) {
      Start = Lexer.offset();
      Directive.clear();
    }
    if (Lexer.inDirective() &&
        is_contained(Wanted, Directive += Lexer.spelling()))
      Found.push_back(
          Text.slice(Start, Lexer.offset() + Lexer.spelling().size()));
  }
  return Found;
}

Error makeSelfContained(SourceSet &Sources, StringRef Executable) {
  Expected<std::string> Parts = runtimeFor(Sources, Executable);
  if (!Parts)
    return Parts.takeError();
  for (const auto &[Path, File] : Sources)
    if (!File.IsInput && !findIncludes(File.rewritten()).empty())
      WithColor::warning(errs(), "unrecurse")
          << "'" << Path << "' includes the runtime, so the result needs -I"
          << cantFail(findRuntimeDir(Executable)) << '\n';
  SourceFile &Input = find_if(Sources, [](const auto &Entry) {
                        return Entry.second.IsInput;
                      })->second;
  Input = SourceFile(Input.rewritten());
  Input.IsInput = true;
  StringRef Text = Input.original();
  for (StringRef Include : findIncludes(Text)) {
    size_t Offset = Include.begin() - Text.begin();
    EditSite Site = {"", Offset, Include.size(), Text.contains("\r\n")};
    // The lines after it keep their numbers.
    size_t Next = Text.take_front(Offset).count('\n') + 2;
    if (Error Failure =
            Input.addEdit(Site.fill(*Parts + "#line " + Twine(Next)).Edit))
      return Failure;
  }
  return Error::success();
}

} // namespace unrecurse
