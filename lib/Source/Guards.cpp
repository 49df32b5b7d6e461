// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compares what skipped branches define with what was parsed. Names are
/// matched by spelling, which can only add conditions.

#include "unrecurse/Source/Guards.h"
#include "Forms.h"
#include "unrecurse/Source/Files.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace clang;
using llvm::any_of;
using llvm::is_contained;

namespace unrecurse {
namespace {

/// From `#if` to `#endif`.
struct Conditional {
  SourceRange Range;
  /// The branches that were skipped, and the files that only they include.
  std::vector<Excerpt> Skipped, Included;
  bool IncludesUnknown = false;
  /// What holds when the same branch is taken.
  std::vector<std::string> Conditions;
  Phrase Tested;
};

/// The names that a function relies on, and whether one is used other than as a
/// whole statement.
using Reliance = llvm::StringMap<bool>;

} // namespace

static bool defines(const Phrase &Directive) {
  return Directive.size() > 1 &&
         is_contained({"define", "undef"}, Directive[0]);
}

static bool redeclares(const Conditional &C, const llvm::StringSet<> &Names) {
  return any_of(llvm::concat<const Excerpt>(C.Skipped, C.Included),
                [&](const Excerpt &Text) {
                  return any_of(Text.Heads, [&](const Phrase &Head) {
                    return Names.contains(nameIn(Head));
                  });
                });
}

/// Whether \p Conditional at once defines the macro that it finds missing.
static bool givesDefault(const Excerpt &Conditional) {
  ArrayRef<Phrase> Lines = Conditional.Directives;
  return Lines.size() > 2 && Lines[1].size() > 1 && Lines[1][0] == "define" &&
         is_contained(Lines[0], Lines[1][1]) &&
         (Lines[0][0] == "ifndef" || is_contained(Lines[0], "!"));
}

class Guards::Index {
public:
  Index(const ASTContext &Context, const PreprocessorLog &Log)
      : Context(Context), SM(Context.getSourceManager()), Log(Log),
        PP(Log.preprocessor()) {
    for (SourceRange Range : Log.conditionals())
      addConditional(Range);
    if (!Conditionals.empty())
      addDeclarations(Context.getTranslationUnitDecl());
  }

  Reliance relianceOf(const FunctionDecl &Function) {
    Reliance Names;
    Phrase Pending;
    auto Add = [&](const Phrase &Code, bool StartsStatement) {
      for (size_t At = 0; At != Code.size(); ++At) {
        if (!isWord(Code[At]))
          continue;
        size_t End = At + 1;
        for (int Depth = 0; End != Code.size() && (Depth || Code[End] == "(");
             ++End)
          Depth += (Code[End] == "(") - (Code[End] == ")");
        bool IsOperand =
            !(At == 0 ? StartsStatement
                      : is_contained({";", "{", "}", ")", ":", "else"},
                                     Code[At - 1])) ||
            !(End == Code.size() || is_contained({";", "}"}, Code[End]) ||
              (End != At + 1 && isWord(Code[End])));
        auto [It, IsNew] = Names.try_emplace(Code[At], IsOperand);
        if (IsNew || (IsOperand && !std::exchange(It->second, true)))
          Pending.push_back(Code[At]);
      }
    };
    SourceLocation Body = SM.getExpansionLoc(Function.getBody()->getBeginLoc());
    Add(Excerpt(textOf({startOf(Function), Function.getEndLoc()})).Code, false);
    Add({"operator"}, false);
    while (!Pending.empty()) {
      StringRef Name = Pending.back();
      Pending.pop_back();
      if (const MacroInfo *Macro = macroAt(Name, Body);
          Macro && !SM.isInSystemHeader(Macro->getDefinitionLoc()))
        Add(bodyOf(*Macro), !Names[Name]);
      if (Name != "operator")
        for (const NamedDecl *D : Declarations.lookup(Name))
          Add(headOf(*D), false);
    }
    return Names;
  }

  /// Whether another branch of \p C gives one of \p Names another form.
  bool matters(const Conditional &C, const FunctionDecl &Function,
               const Reliance &Names) {
    SourceLocation Body = SM.getExpansionLoc(Function.getBody()->getBeginLoc());
    bool IsEarlier = isBefore(C.Range.getBegin(), Body);
    if (IsEarlier && isBefore(Body, C.Range.getEnd()))
      return false;
    if (encloses(Function.getBody()->getSourceRange(), C.Range.getBegin(), SM))
      return any_of(C.Skipped, [&](const Excerpt &Branch) {
        return mayKeepAddress(Branch.Code) ||
               (!Branch.Code.empty() &&
                is_contained({"static", "thread_local", "&"},
                             Branch.Code.back()));
      });
    if (encloses(Function.getSourceRange(), C.Range.getBegin(), SM) ||
        (IsEarlier && C.IncludesUnknown))
      return true;

    bool IsInBody = any_of(Bodies, [&](SourceRange Other) {
      return Other.fullyContains(C.Range);
    });
    auto Differs = [&](const Excerpt &Text, bool IsSeen) {
      return any_of(Text.Directives,
                    [&](const Phrase &Line) {
                      return IsEarlier && defines(Line) &&
                             Names.contains(Line[1]) &&
                             macroDiffers(Line, Names.at(Line[1]), IsSeen,
                                          Function);
                    }) ||
             (!IsInBody && any_of(Text.Heads, [&](const Phrase &Head) {
               return declarationDiffers(Head, C, IsSeen, Function, Names);
             }));
    };
    return any_of(C.Skipped, [&](auto &Text) { return Differs(Text, true); }) ||
           any_of(C.Included,
                  [&](auto &Text) { return Differs(Text, false); }) ||
           (!IsInBody && cutsDeclaration(C, Names));
  }

  /// The macros that \p C tests, and those that they expand to.
  llvm::StringSet<> testedBy(const Conditional &C) {
    llvm::StringSet<> Seen;
    for (Phrase Pending = C.Tested; !Pending.empty();) {
      StringRef Name = Pending.back();
      Pending.pop_back();
      if (isWord(Name) && Seen.insert(Name).second)
        if (const MacroInfo *Macro = macroAt(Name, C.Range.getBegin()))
          llvm::append_range(Pending, bodyOf(*Macro));
    }
    return Seen;
  }

  /// Whether some configuration changes \p Macro between two places.
  bool changes(StringRef Macro, SourceLocation From, SourceLocation To) {
    auto Sets = [&](const Excerpt &Text) {
      return any_of(Text.Directives, [&](const Phrase &Line) {
        return defines(Line) && Line[1] == Macro;
      });
    };
    return macroAt(Macro, From) != macroAt(Macro, To) ||
           any_of(Conditionals, [&](const Conditional &C) {
             return (any_of(C.Skipped, Sets) || any_of(C.Included, Sets)) &&
                    isBefore(C.Range.getBegin(), From) !=
                        isBefore(C.Range.getBegin(), To);
           });
  }

  std::vector<Conditional> Conditionals;
  /// Where the others start: include guards, and defaults for a macro.
  llvm::DenseSet<SourceLocation> Defaults;

private:
  bool isBefore(SourceLocation A, SourceLocation B) const {
    return SM.isBeforeInTranslationUnit(A, B);
  }

  StringRef textOf(SourceRange Range) {
    return Saver.save(Lexer::getSourceText(SM.getExpansionRange(Range), SM,
                                           Context.getLangOpts()));
  }

  const MacroInfo *macroAt(StringRef Name, SourceLocation Loc) const {
    return PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name), Loc)
        .getMacroInfo();
  }

  Phrase bodyOf(const MacroInfo &Macro) {
    Phrase Body;
    for (const Token &Tok : Macro.tokens())
      Body.push_back(Saver.save(PP.getSpelling(Tok)));
    return Body;
  }

  /// With the macros before it that expand to nothing.
  SourceLocation startOf(const Decl &D) const {
    SourceLocation Start = SM.getExpansionLoc(D.getBeginLoc());
    while (std::optional<Token> Before = Lexer::findPreviousToken(
               Start, SM, Context.getLangOpts(), /*IncludeComments=*/false)) {
      auto [File, Offset] = SM.getDecomposedLoc(Before->getLocation());
      StringRef Text = SM.getBufferData(File).take_front(Offset);
      if (!Log.isEverMacro(wordOf(*Before)) ||
          Text.substr(Text.rfind('\n') + 1).contains('#'))
        break;
      Start = Before->getLocation();
    }
    return Start;
  }

  const Phrase &headOf(const Decl &D) {
    auto [It, IsNew] = Heads.try_emplace(&D);
    if (IsNew) {
      auto [File, Offset] = SM.getDecomposedLoc(startOf(D));
      for (RawLexer Raw(SM.getBufferData(File).substr(Offset));
           Raw.next() && !is_contained({";", "{", "}"}, Raw.spelling());)
        if (!Raw.inDirective())
          It->second.push_back(Raw.spelling());
    }
    return It->second;
  }

  std::string form(const Phrase &Head) const {
    return formOf(Head, [&](StringRef Word) { return Classes.contains(Word); });
  }

  static StringRef nameOf(const NamedDecl &D) {
    return D.getIdentifier()                             ? D.getName()
           : D.getNameAsString().starts_with("operator") ? "operator"
                                                         : "";
  }

  void addDeclarations(const DeclContext *Scope) {
    for (const Decl *D : Scope->decls()) {
      if (D->isImplicit() || D->getBeginLoc().isInvalid() ||
          SM.isInSystemHeader(SM.getExpansionLoc(D->getLocation())))
        continue;
      if (const auto *Template = dyn_cast<TemplateDecl>(D);
          Template && Template->getTemplatedDecl())
        D = Template->getTemplatedDecl();
      if (isa<DeclaratorDecl, TypedefNameDecl, RecordDecl>(D)) {
        const auto *Named = cast<NamedDecl>(D);
        Declarations[nameOf(*Named)].push_back(Named);
        DeclaredAt[SM.getExpansionLoc(D->getLocation())] = Named;
        if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
            Class && Class->hasDefinition() && !Class->isTriviallyCopyable())
          Classes.insert(nameOf(*Named));
      }
      if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
        if (Function->doesThisDeclarationHaveABody() && Function->getBody())
          Bodies.push_back(Function->getBody()->getSourceRange());
      } else if (const auto *Inner = dyn_cast<DeclContext>(D)) {
        addDeclarations(Inner);
      }
    }
  }

  void addConditional(SourceRange Range) {
    Conditional C = {Range};
    Excerpt All(Saver.save("#" + textOf(Range)));
    if (Log.isRepeatedInclusion(Range) || givesDefault(All)) {
      Defaults.insert(Range.getBegin());
      return;
    }

    std::vector<SourceRange> Skipped;
    llvm::copy_if(Log.skippedRanges(), std::back_inserter(Skipped),
                  [&](SourceRange Branch) { return skips(Range, Branch); });
    // Its own directives, without those of the conditionals in it.
    std::vector<SourceLocation> Own = {Range.getBegin()};
    int Depth = 0;
    bool FollowsHash = false;
    for (RawLexer Raw(Range, SM, Context.getLangOpts()); Raw.next();)
      if (std::exchange(FollowsHash, Raw.startsDirective())) {
        if (Depth == 0 &&
            (Raw.word().starts_with("el") || Raw.word() == "endif"))
          Own.push_back(Raw.location());
        Depth += Raw.word().starts_with("if") - (Raw.word() == "endif");
      }

    bool HasTaken = false;
    for (auto [Begin, End] : llvm::zip(Own, llvm::drop_begin(Own))) {
      Excerpt Branch(Saver.save("#" + textOf({Begin, End})));
      bool IsTaken = llvm::none_of(Skipped, [&](SourceRange Other) {
        return contains(Other, Begin) && contains(Other, End);
      });
      if (const Phrase &Test = Branch.Directives.front();
          !HasTaken && Test.size() > 1) {
        std::string Text(Test[1].begin(), Test.back().end());
        bool IsNegated = Test[0].ends_with("ndef") == IsTaken;
        C.Conditions.push_back(std::string(IsNegated ? "!" : "") +
                               (Test[0].ends_with("def") ? "defined(" : "(") +
                               Text + ")");
        llvm::append_range(C.Tested, llvm::drop_begin(Test));
      }
      HasTaken |= IsTaken;
      if (IsTaken)
        continue;
      llvm::DenseSet<unsigned> Seen;
      addIncludes(Branch, SM.getFilename(Begin), C, Seen);
      C.Skipped.push_back(std::move(Branch));
    }
    // No flag changes an `#if 0`.
    if (any_of(C.Tested, isWord))
      Conditionals.push_back(std::move(C));
  }

  /// Reads the user's files that \p Text includes and the parse did not.
  void addIncludes(const Excerpt &Text, StringRef Includer, Conditional &C,
                   llvm::DenseSet<unsigned> &Seen) {
    for (const Phrase &Line : Text.Directives) {
      if (Line.size() < 2 || Line[0] != "include")
        continue;
      StringRef Name(Line[1].begin(), Line.back().end() - Line[1].begin());
      Phrase Folders = {llvm::sys::path::parent_path(Includer)};
      for (const DirectoryLookup &Folder :
           PP.getHeaderSearchInfo().search_dir_range())
        if (!Folder.isSystemHeaderDirectory())
          Folders.push_back(Folder.getName());
      OptionalFileEntryRef File;
      for (StringRef Folder : Folders) {
        SmallString<128> Path(Folder);
        llvm::sys::path::append(Path, Name.trim("\"<>"));
        if (!File)
          File = PP.getFileManager().getOptionalFileRef(Path);
      }
      C.IncludesUnknown |= !File && Line[1] != "<";
      if (!File || SM.translateFile(*File).isValid() ||
          !Seen.insert(File->getUID()).second)
        continue;
      auto Buffer = PP.getFileManager().getBufferForFile(*File);
      C.IncludesUnknown |= !Buffer;
      Excerpt Included(Saver.save(Buffer ? (*Buffer)->getBuffer() : ""));
      addIncludes(Included, File->getName(), C, Seen);
      C.Included.push_back(std::move(Included));
    }
  }

  /// Whether \p Code names a function of the user's that takes a reference.
  bool mayKeepAddress(const Phrase &Code) {
    return any_of(Code, [&](StringRef Word) {
      auto Declares = [&](const Excerpt &Text) {
        return any_of(Text.Heads, [&](const Phrase &Head) {
          return nameIn(Head) == Word && Head.back() == "{" &&
                 is_contained(Head, "&");
        });
      };
      return isWord(Word) &&
             (any_of(Declarations.lookup(Word),
                     [](const NamedDecl *D) {
                       const auto *Callee = dyn_cast<FunctionDecl>(D);
                       return Callee &&
                              (Callee->isCXXInstanceMember() ||
                               any_of(Callee->parameters(), [](auto *P) {
                                 return P->getType()->isReferenceType();
                               }));
                     }) ||
              (!is_contained({"if", "for", "while", "switch"}, Word) &&
               any_of(Conditionals, [&](const Conditional &C) {
                 return any_of(C.Skipped, Declares) ||
                        any_of(C.Included, Declares);
               })));
    });
  }

  /// \p IsSeen says that the analyses know of the definition in \p Line, and
  /// allow it any effects.
  bool macroDiffers(const Phrase &Line, bool IsOperand, bool IsSeen,
                    const FunctionDecl &Function) {
    StringRef Name = Line[1];
    const MacroInfo *Parsed =
        macroAt(Name, SM.getExpansionLoc(Function.getBody()->getBeginLoc()));
    // A stand-in for what the toolkit has.
    if (Name.starts_with("__") ||
        (Parsed && SM.isInSystemHeader(Parsed->getDefinitionLoc())) ||
        (Line[0] == "undef" && !Parsed))
      return false;
    auto Start = Line.begin() + 2;
    if (Start != Line.end() && *Start == "(" && Start->begin() == Name.end())
      if (Start = llvm::find(Line, ")"); Start != Line.end())
        ++Start;
    Phrase Other(Start, Line.end());
    if (!IsOperand && IsSeen)
      return mayKeepAddress(Other);
    if (Line[0] == "undef" || !Parsed)
      return !IsSeen || !Parsed;

    auto FormOf = [&](Phrase Body) {
      // On a function, this only gives it internal linkage.
      if (any_of(Body, [](StringRef Word) {
            return Word.contains("inline") || Word == "__device__";
          }))
        llvm::erase(Body, "static");
      // Parameters and the library's functions make no objects of the user's.
      return formOfMacro(Body, [&](StringRef Word) {
        return std::find(Line.begin() + 2, Start, Word) != Start ||
               (!Declarations.contains(Word) && !Log.isEverMacro(Word) &&
                !PP.getIdentifierInfo(Word)->isKeyword(PP.getLangOpts()));
      });
    };
    MacroForm Form = FormOf(Other);
    return Form == MacroForm::Other || Form != FormOf(bodyOf(*Parsed)) ||
           (Form == MacroForm::Operand && !IsSeen);
  }

  bool declarationDiffers(const Phrase &Head, const Conditional &C, bool IsSeen,
                          const FunctionDecl &Function, const Reliance &Names) {
    StringRef Name = nameIn(Head);
    if (!Names.contains(Name) || !Declarations.contains(Name))
      return false;
    std::vector<const NamedDecl *> Rivals;
    llvm::copy_if(Declarations[Name], std::back_inserter(Rivals),
                  [&](const NamedDecl *D) {
                    return encloses(C.Range, D->getLocation(), SM);
                  });
    // An overload takes calls away from the loop, and the loop copies defaults.
    if (Name == nameOf(Function) && is_contained(Head, "(") &&
        (Rivals.empty() || is_contained(Head, "=")))
      return true;
    if (Rivals.empty() && Name == "operator")
      return false;
    if (!IsSeen && is_contained(Head, "("))
      return true;
    return llvm::none_of(
        Rivals.empty() ? Declarations[Name] : Rivals, [&](const NamedDecl *D) {
          const Phrase &Parsed = headOf(*D);
          return form(Parsed) == form(Head) &&
                 (!D->isCXXClassMember() || is_contained(Parsed, "static") ==
                                                is_contained(Head, "static"));
        });
  }

  /// Whether a branch holds a telling part of a declaration, such as `virtual`.
  bool cutsDeclaration(const Conditional &C, const Reliance &Names) {
    auto Next = DeclaredAt.lower_bound(C.Range.getBegin());
    const NamedDecl *Before = Next == DeclaredAt.begin()
                                  ? nullptr
                                  : std::prev(Next)->second,
                    *After = Next == DeclaredAt.end() ? nullptr : Next->second;
    bool IsInSignature =
        isa_and_nonnull<FunctionDecl>(Before) &&
        encloses(Before->getSourceRange(), C.Range.getBegin(), SM);
    return any_of(Excerpt(Saver.save("#" + textOf(C.Range))).Heads,
                  [&](const Phrase &Head) {
                    const NamedDecl *Cut =
                        IsInSignature || Head.front() == ":" ? Before : After;
                    return Cut && Names.contains(nameOf(*Cut)) &&
                           !is_contained({";", "{", "}"}, Head.back()) &&
                           (IsInSignature || nameIn(Head).empty()) &&
                           (!form(Head).empty() || Head.back() == "static");
                  });
  }

  const ASTContext &Context;
  const SourceManager &SM;
  const PreprocessorLog &Log;
  Preprocessor &PP;
  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Saver{Memory};
  /// The user's, outside functions.
  llvm::StringMap<std::vector<const NamedDecl *>> Declarations;
  std::map<SourceLocation, const NamedDecl *> DeclaredAt;
  std::map<const Decl *, Phrase> Heads;
  /// Those whose copying or destruction runs code.
  llvm::StringSet<> Classes;
  std::vector<SourceRange> Bodies;
};

Guards::Guards(const PreprocessorLog &Log, const TargetInfo &Target,
               bool KnowsFlags)
    : Log(Log), Target(Target), KnowsFlags(KnowsFlags) {}

Guards::~Guards() = default;

static Obstacle cannotRepeat(const Conditional &C, StringRef Macro) {
  return obstacle(C.Range.getBegin(),
                  "it relies on this conditional, and cannot repeat it, as '" +
                      Macro + "' changes in between",
                  "leave the macro as it is, or build with the launcher");
}

std::optional<Obstacle> Guards::checkRepeatable(const FunctionDecl &Function,
                                                const FunctionDecl &Other) {
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  CharSourceRange Text = SM.getExpansionRange(Function.getSourceRange());
  for (const Conditional &C : Unit->Conditionals)
    if (SM.isPointWithin(C.Range.getBegin(), Text.getBegin(), Text.getEnd()))
      for (const auto &Macro : Unit->testedBy(C))
        if (Unit->changes(Macro.first(), C.Range.getBegin(),
                          SM.getExpansionLoc(Other.getEndLoc())))
          return cannotRepeat(C, Macro.first());
  return std::nullopt;
}

std::optional<Obstacle> Guards::add(const FunctionDecl &Function,
                                    const Needs &Also,
                                    std::vector<std::string> &Conditions) {
  const ASTContext &Context = Function.getASTContext();
  if (!Unit)
    Unit = std::make_unique<Index>(Context, Log);
  llvm::DenseSet<SourceLocation> Needed;
  for (SourceRange Branch : Also.Skipped) {
    // Inner conditionals end first.
    const auto *Own = llvm::find_if(Log.conditionals(), [&](SourceRange Range) {
      return skips(Range, Branch);
    });
    if (Own == Log.conditionals().end() ||
        Unit->Defaults.contains(Own->getBegin()))
      return obstacle(Branch.getBegin(),
                      "this branch gives a class a destructor or a copy "
                      "constructor, and its condition cannot be repeated",
                      "declare that in every configuration");
    Needed.insert(Own->getBegin());
  }
  if (Unit->Conditionals.empty())
    return std::nullopt;
  SourceLocation Body = Context.getSourceManager().getExpansionLoc(
      Function.getBody()->getBeginLoc());
  Reliance Names = Unit->relianceOf(Function);
  for (const Conditional &C : Unit->Conditionals) {
    if (!Unit->matters(C, Function, Names) &&
        !redeclares(C, Also.ExactAliases) &&
        !Needed.contains(C.Range.getBegin()))
      continue;
    llvm::StringSet<> Tested = Unit->testedBy(C);
    auto Changed = llvm::find_if(Tested, [&](const auto &Macro) {
      return Unit->changes(Macro.first(), C.Range.getBegin(), Body);
    });
    if (Changed == Tested.end()) {
      for (const std::string &Condition : C.Conditions)
        if (!is_contained(Conditions, Condition))
          Conditions.push_back(Condition);
    } else if (!KnowsFlags || Tested.contains(Target.DeviceMacro) ||
               Needed.contains(C.Range.getBegin())) {
      return cannotRepeat(C, Changed->first());
    }
  }
  return std::nullopt;
}

} // namespace unrecurse
