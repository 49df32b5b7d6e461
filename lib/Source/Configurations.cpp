// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compares definitions with the conditionals around them and in them.

#include "unrecurse/Source/Configurations.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Stmt.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace unrecurse {

/// The words of the directive that starts \p Range, and of the line after it.
static std::array<SmallVector<StringRef>, 2>
openingLines(SourceRange Range, const ASTContext &Context) {
  constexpr size_t Enough = 16;
  std::array<SmallVector<StringRef>, 2> Lines;
  size_t Line = 0;
  RawLexer Raw(Range, Context.getSourceManager(), Context.getLangOpts());
  for (size_t Index = 0; Index != Enough && Raw.next(); ++Index) {
    const Token &Tok = Raw.token();
    if (Index != 0 && Tok.isAtStartOfLine() && ++Line == Lines.size())
      break;
    if (Tok.isLiteral())
      Lines[Line].emplace_back(Tok.getLiteralData(), Tok.getLength());
    else if (Tok.is(tok::exclaim))
      Lines[Line].push_back("!");
    else if (!wordOf(Tok).empty() && wordOf(Tok) != "defined")
      Lines[Line].push_back(wordOf(Tok));
  }
  return Lines;
}

static bool isIncludeGuard(SourceRange Range, const ASTContext &Context) {
  auto [Test, Next] = openingLines(Range, Context);
  return (Test.size() == 2 ? Test[0] == "ifndef"
                           : Test.size() == 3 && Test[1] == "!") &&
         (Next.size() == 2 || (Next.size() == 3 && Next[2] == "1")) &&
         Next[0] == "define" && Next[1] == Test.back();
}

bool Configurations::isAlwaysTaken(SourceRange Conditional) const {
  SmallVector<StringRef> Test = openingLines(Conditional, Context).front();
  return !Build.isSkipped(Conditional.getEnd()) &&
         (isIncludeGuard(Conditional, Context) ||
          (Test.size() == 2 &&
           (Test[1] == target().DialectMacro || Test[1] == "__cplusplus")));
}

const PassVariation *Configurations::passes() const {
  if (!std::exchange(HasReadPasses, true) && Build.HasFinalFlags)
    Passes = findPassVariation(Log, target());
  return Passes ? &*Passes : nullptr;
}

ArrayRef<SourceRange> Configurations::conditionals() const {
  if (!Conditionals) {
    Conditionals = passes() ? passes()->Conditionals : Log.conditionals().vec();
    llvm::erase_if(*Conditionals,
                   [&](SourceRange Range) { return isAlwaysTaken(Range); });
  }
  return *Conditionals;
}

bool Configurations::mainFileVaries() const {
  const SourceManager &SM = Context.getSourceManager();
  SourceRange All(SM.getLocForStartOfFile(SM.getMainFileID()),
                  SM.getLocForEndOfFile(SM.getMainFileID()));
  return llvm::any_of(conditionals(),
                      [&](SourceRange Range) {
                        return contains(All, Range.getBegin());
                      }) ||
         !hiddenIn(All).Words.empty();
}

/// Whether a configuration may have the text at \p User without that at \p Loc.
bool Configurations::isConditional(SourceLocation Loc,
                                   SourceLocation User) const {
  const SourceManager &SM = Context.getSourceManager();
  auto WithIncluders = [&](SourceLocation At) {
    SmallVector<SourceLocation> All;
    for (At = SM.getExpansionLoc(At); At.isValid();
         At = SM.getExpansionLoc(SM.getIncludeLoc(SM.getFileID(At))))
      All.push_back(At);
    return All;
  };
  SmallVector<SourceLocation> Own = WithIncluders(Loc),
                              Users = WithIncluders(User);
  return llvm::any_of(conditionals(), [&](SourceRange Range) {
    auto IsInside = [&](SourceLocation At) { return contains(Range, At); };
    return llvm::any_of(Own, IsInside) && llvm::none_of(Users, IsInside);
  });
}

static void findBodies(const DeclContext *Scope, const SourceManager &SM,
                       std::map<SourceLocation, SourceLocation> &Bodies) {
  for (const Decl *D : Scope->decls()) {
    if (D->getLocation().isInvalid() || SM.isInSystemHeader(D->getLocation()))
      continue;
    if (const auto *Template = dyn_cast<TemplateDecl>(D);
        Template && Template->getTemplatedDecl())
      D = Template->getTemplatedDecl();
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      if (Function->doesThisDeclarationHaveABody() && Function->getBody())
        Bodies[SM.getExpansionLoc(Function->getBody()->getBeginLoc())] =
            SM.getExpansionLoc(Function->getBody()->getEndLoc());
    } else if (const auto *Inner = dyn_cast<DeclContext>(D)) {
      findBodies(Inner, SM, Bodies);
    }
  }
}

const SkippedDeclarations &Configurations::skipped() const {
  if (Skipped)
    return *Skipped;
  Skipped.emplace();
  std::map<SourceLocation, SourceLocation> Bodies;
  if (!Log.skippedRanges().empty())
    findBodies(Context.getTranslationUnitDecl(), Context.getSourceManager(),
               Bodies);
  for (SourceRange Branch : Log.skippedRanges()) {
    if (passes() &&
        llvm::none_of(passes()->Conditionals,
                      [&](SourceRange Range) { return skips(Range, Branch); }))
      continue;
    auto After = Bodies.upper_bound(Branch.getBegin());
    if ((After == Bodies.begin() ||
         std::prev(After)->second < Branch.getEnd()) &&
        !isIncludeGuard(Branch, Context) && !Log.isRepeatedInclusion(Branch))
      Skipped->add(Branch, Context);
  }
  return *Skipped;
}

/// As SkippedDeclarations has it.
static std::string keyOf(const NamedDecl *D) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return (isa<CXXDestructorDecl>(D) ? "~" : "") +
           cast<CXXMethodDecl>(D)->getParent()->getNameAsString();
  if (isa<CXXConversionDecl>(D))
    return "operator ";
  std::string Name = D->getNameAsString();
  return D->getIdentifier() ? Name : Name.substr(0, sizeof("operator"));
}

/// The host's form of a barrier, say, may be empty. Another library may have
/// lost a statement that only the device's form could parse.
bool Configurations::differsOnDevice(const FunctionDecl &Library) const {
  return Build.ReadsApiAsHost && !Library.isTrivial() &&
         (isInLibrary(Library, target().ApiNamespace) ||
          Build.findErrorIn(Library.getSourceRange(),
                            Context.getSourceManager()));
}

bool Configurations::mayBeReplaced(const NamedDecl *D,
                                   const FunctionDecl *User) const {
  const SourceManager &SM = Context.getSourceManager();
  const auto *Function = dyn_cast<FunctionDecl>(D);
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  SourceLocation Loc = Function && Function->getBody()
                           ? Function->getBody()->getBeginLoc()
                           : D->getLocation();
  if (Function && Function->isWeak())
    return true;
  if (Loc.isInvalid())
    return false;
  if (SM.isInSystemHeader(SM.getExpansionLoc(Loc)))
    return Function && differsOnDevice(*Function);
  if (isConditional(Loc, User->getLocation()))
    return true;
  // A closure has no name to declare again.
  if (Method && Method->getParent()->isLambda())
    return false;
  if ((Method && Method->getIdentifier()
           ? skipped().Members.contains(Method->getName())
           : skipped().Names.contains(keyOf(D))) ||
      (skipped().RedirectsNamespaces &&
       D->getDeclContext()->getEnclosingNamespaceContext()->isNamespace()))
    return true;
  if (!Method)
    return false;
  // What the compiler writes follows the class's members.
  const CXXRecordDecl *Class = Method->getParent();
  SourceRange Members =
      SM.getExpansionRange(Class->getSourceRange()).getAsRange();
  return skipped().Names.contains(Class->getName()) ||
         ((Method->isDefaulted() || isa<CXXConstructorDecl>(Method)) &&
          llvm::any_of(skipped().Branches, [&](SourceRange Branch) {
            return Members.fullyContains(Branch);
          }));
}

bool Configurations::mayBeOtherClass(QualType Type) const {
  for (const TypedefType *Alias;
       !Type.isNull() && (Alias = Type->getAs<TypedefType>());
       Type = Alias->desugar())
    if (auto It = skipped().Names.find(Alias->getDecl()->getName());
        It != skipped().Names.end() && !isInSystemHeader(*Alias->getDecl()))
      return true;
  return false;
}

/// \p Type, its subobjects, and what a library's class holds.
static SmallVector<QualType> partsOf(QualType Type) {
  SmallVector<QualType> Parts = {Type};
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Seen;
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    const CXXRecordDecl *Class = classOf(Parts[Next]);
    if (!Class || !Class->hasDefinition() || !Seen.insert(Class).second)
      continue;
    if (const auto *Holder = dyn_cast<ClassTemplateSpecializationDecl>(Class);
        Holder && Class->isInStdNamespace())
      for (const TemplateArgument &Argument :
           Holder->getTemplateArgs().asArray())
        if (Argument.getKind() == TemplateArgument::Type)
          Parts.push_back(Argument.getAsType());
    Parts.append(subobjectsOf(*Class));
  }
  return Parts;
}

std::vector<SourceRange>
Configurations::findDestructorBranches(QualType Type) const {
  const auto &Names = skipped().Names;
  if (Names.empty())
    return {};
  auto IsDestroyed = [&](StringRef Class) {
    return Names.contains("~" + Class.str()) ||
           llvm::any_of(Context.getTranslationUnitDecl()->lookup(
                            &Context.Idents.get(Class)),
                        [](const NamedDecl *D) {
                          const auto *Seen = dyn_cast<CXXRecordDecl>(D);
                          return Seen && Seen->hasDefinition() &&
                                 Seen->hasNonTrivialDestructor();
                        });
  };
  // As in `Lock lock;`.
  auto AddsMember = [&](const CXXRecordDecl *Class, SourceRange Branch) {
    if (!Class->getSourceRange().fullyContains(Branch))
      return false;
    std::vector<Token> Tokens;
    for (RawLexer Raw(Branch, Context.getSourceManager(),
                      Context.getLangOpts());
         Raw.next();)
      Tokens.push_back(Raw.token());
    for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index)
      if (!wordOf(Tokens[Index]).empty() &&
          !wordOf(Tokens[Index + 1]).empty() &&
          Tokens[Index + 2].isOneOf(tok::semi, tok::l_brace, tok::equal,
                                    tok::l_square) &&
          IsDestroyed(wordOf(Tokens[Index])))
        return true;
    return false;
  };
  std::vector<SourceRange> Found;
  for (QualType Part : partsOf(Type)) {
    if (const CXXRecordDecl *Class = classOf(Part)) {
      llvm::append_range(Found,
                         Names.lookup("~" + Class->getNameAsString()).Branches);
      llvm::copy_if(
          skipped().Branches, std::back_inserter(Found),
          [&](SourceRange Branch) { return AddsMember(Class, Branch); });
    }
    if (const auto *Alias = Part->getAs<TypedefType>())
      if (auto Other = Names.lookup(Alias->getDecl()->getName());
          llvm::any_of(Other.Aliased, IsDestroyed))
        llvm::append_range(Found, Other.Branches);
  }
  return Found;
}

bool Configurations::hasOtherSpecialMembers(QualType Type,
                                            const FunctionDecl *User) const {
  auto Varies = [&](const CXXMethodDecl *Method) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    return Method->isUserProvided() && Method->getDefinition() &&
           (Constructor ? Constructor->isCopyOrMoveConstructor()
                        : isa<CXXDestructorDecl>(Method)) &&
           varies(Method->getDefinition(), User);
  };
  return mayGetDestructor(Type) ||
         llvm::any_of(partsOf(Type), [&](QualType Part) {
           const CXXRecordDecl *Class = classOf(Part);
           return Class && Class->hasDefinition() &&
                  llvm::any_of(Class->methods(), Varies);
         });
}

bool Configurations::macroVaries(StringRef Name, SourceLocation Use) const {
  if (passes() && !passes()->Macros.contains(Name))
    return false;
  if (const PreprocessorLog::SkippedMacro *Other = Log.otherDefinitions(Name))
    return Other->IsCode;
  // A hook that the command line sets, or may set.
  const MacroInfo *Macro = Log.macroAt(Name, Use);
  if (!Macro || Macro->isBuiltinMacro() ||
      !(Macro->isFunctionLike() || Macro->tokens_empty()))
    return false;
  SourceLocation Loc = Macro->getDefinitionLoc();
  return Context.getSourceManager().isWrittenInCommandLineFile(Loc) ||
         (!Context.getSourceManager().isInSystemHeader(Loc) &&
          isConditional(Loc, Use));
}

/// Adds the words of every definition of the macros among \p Words.
void Configurations::addExpansions(llvm::StringSet<> &Words,
                                   SourceLocation Use) const {
  SmallVector<StringRef> Pending(Words.keys());
  auto Add = [&](StringRef Word) {
    if (Words.insert(Word).second)
      Pending.push_back(Word);
  };
  while (!Pending.empty()) {
    StringRef Word = Pending.pop_back_val();
    if (!Log.isEverMacro(Word))
      continue;
    if (const PreprocessorLog::SkippedMacro *Other = Log.otherDefinitions(Word))
      llvm::for_each(Other->Words, Add);
    if (const MacroInfo *Macro = Log.macroAt(Word, Use))
      for (const Token &Part : Macro->tokens())
        if (const IdentifierInfo *Name = Part.getIdentifierInfo())
          Add(Name->getName());
  }
}

const HiddenText &Configurations::hiddenIn(SourceRange Range) const {
  const SourceManager &SM = Context.getSourceManager();
  if (Range.isValid())
    Range = SM.getExpansionRange(Range).getAsRange();
  auto [It, IsNew] = Texts.try_emplace({Range.getBegin(), Range.getEnd()});
  HiddenText &Hidden = It->second;
  SourceLocation Begin = Range.getBegin();
  if (!IsNew || Range.isInvalid() || SM.isInSystemHeader(Begin))
    return Hidden;

  // Clang may drop a whole statement for an error in it.
  Hidden.IsArbitrary = !SM.isWrittenInSameFile(Begin, Range.getEnd()) ||
                       Build.findErrorIn(Range, SM);
  // The parse ignores OpenMP, whose directives wait, write and defer.
  Hidden.IsArbitrary |=
      llvm::any_of(Log.pragmas(), [&](const PreprocessorLog::Pragma &P) {
        return StringRef(P.Text).starts_with("omp ") &&
               contains(Range, SM.getExpansionLoc(P.Loc));
      });
  bool FollowsHash = false, HasDirective = false;
  // Among the arguments of a macro that varies.
  std::optional<int> Depth;
  for (RawLexer Raw(Range, SM, Context.getLangOpts()); Raw.next();) {
    const Token &Tok = Raw.token();
    StringRef Word = wordOf(Tok);
    if (std::exchange(FollowsHash, Tok.is(tok::hash)) && Word != "pragma") {
      HasDirective = true;
      Hidden.IsArbitrary |= Word == "include";
    }
    if (Depth && (*Depth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren)) <= 0)
      Depth.reset();
    if (Word.empty())
      continue;
    if (Depth || (HasDirective && Build.isSkipped(Tok.getLocation()))) {
      Hidden.Words.insert(Word);
    } else if (Log.isEverMacro(Word)) {
      llvm::StringSet<> Reached = {Word};
      addExpansions(Reached, Begin);
      Hidden.Exists |= Reached.contains("assert");
      if (Word != "assert" && llvm::any_of(Reached.keys(), [&](StringRef Name) {
            return Log.isEverMacro(Name) && macroVaries(Name, Begin);
          })) {
        Hidden.Words.insert(Word);
        Depth = 0;
      }
    }
  }
  addExpansions(Hidden.Words, Begin);
  Hidden.Exists |= HasDirective || Hidden.IsArbitrary || !Hidden.Words.empty();
  return Hidden;
}

const HiddenText &
Configurations::hiddenIn(const FunctionDecl *Definition) const {
  if (!Definition->getBody() || Definition->isDefaulted())
    return hiddenIn(SourceRange());
  SourceRange Range = Definition->getBody()->getSourceRange();
  if (const FunctionDecl *Written =
          Definition->getTemplateInstantiationPattern())
    Definition = Written;
  if (FunctionTypeLoc Signature = Definition->getFunctionTypeLoc();
      Signature && isa<CXXConstructorDecl>(Definition) &&
      Signature.getRParenLoc().isValid())
    Range.setBegin(Signature.getRParenLoc());
  return hiddenIn(Range);
}

bool Configurations::isNamedInSkippedCode(const FunctionDecl *Function) const {
  for (SourceRange Branch : Log.skippedRanges())
    for (RawLexer Raw(Branch, Context.getSourceManager(),
                      Context.getLangOpts());
         Raw.next();)
      if (!Function->getIdentifier() || Raw.word() == Function->getName())
        return true;
  return false;
}

} // namespace unrecurse
