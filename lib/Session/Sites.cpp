// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads off the AST all that Emission needs to know of a place.

#include "Sites.h"
#include "unrecurse/Analysis/Body/Access.h"
#include "unrecurse/Source/Files.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace unrecurse {

SiteFinder::SiteFinder(const PreprocessorLog &Log, const BuildFacts &Build,
                       IncludeMacros &Includes)
    : Log(Log), PP(Log.preprocessor()), SM(PP.getSourceManager()), Build(Build),
      Includes(Includes) {}

const UserFile &SiteFinder::file(FileID File) {
  if (auto Known = Files.find(File); Known != Files.end())
    return Known->second;
  StringRef Text = Build.OriginalText(File);
  size_t Return = Text.find('\r');
  while (Text.substr(Return).starts_with("\r\n"))
    Return = Text.find('\r', Return + 1);
  UserFile Read = {
      SM.getFileManager().getCanonicalName(*SM.getFileEntryRefForID(File)),
      Text,
      findIndentUnit(Text, "").value_or("  "),
      2 * Text.count("\r\n") > Text.count('\n'),
      Return,
      IncludePlaces(SM, File, PP.getLangOpts())};
  return Files.emplace(File, std::move(Read)).first->second;
}

/// The runtime's identifiers that the user has made macros of at \p Loc, or
/// does in another configuration.
std::vector<StringRef> SiteFinder::runtimeMacrosAt(SourceLocation Loc) const {
  std::vector<StringRef> Macros;
  for (StringRef Word : runtimeWords()) {
    const MacroInfo *Macro = Log.macroAt(Word, Loc);
    bool IsUsers =
        Macro && (!SM.isInSystemHeader(Macro->getDefinitionLoc()) ||
                  SM.isWrittenInCommandLineFile(Macro->getDefinitionLoc()));
    if ((IsUsers || (!Macro && Log.otherDefinitions(Word))) &&
        !PP.getIdentifierInfo(Word)->isKeyword(PP.getLangOpts()))
      Macros.push_back(Word);
  }
  return Macros;
}

/// The declaration at file scope that has \p Inner in it. The runtime may be
/// included inside `extern "C"`.
static const Decl *outermost(const Decl *Inner) {
  const Decl *Outermost = Inner;
  for (const DeclContext *Scope = Inner->getLexicalDeclContext();
       !Scope->isTranslationUnit(); Scope = Scope->getLexicalParent())
    if (Scope->getDeclKind() != Decl::LinkageSpec)
      Outermost = cast<Decl>(Scope);
  return Outermost;
}

std::optional<EditSite> SiteFinder::include(const Decl &Edited) {
  // Its file may be included inside a namespace or a class.
  const Decl *Outermost = outermost(&Edited);
  auto [File, Begin] = SM.getDecomposedExpansionLoc(Outermost->getLocation());
  auto [LastFile, End] = SM.getDecomposedExpansionLoc(Outermost->getEndLoc());
  std::optional<unsigned> Place =
      file(File).Includes.placeFor(Begin, LastFile == File ? End : Begin);
  if (!Place)
    return std::nullopt;
  auto [Known, IsNew] = Includes.try_emplace(file(File).site(*Place, 0));
  if (IsNew)
    for (StringRef Macro : runtimeMacrosAt(SM.getComposedLoc(File, *Place)))
      Known->second.insert(Macro);
  return Known->first;
}

static bool repeatsName(const FunctionDecl *Function) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    bool VisitNamedDecl(const NamedDecl *Named) override {
      return !Named->getIdentifier() ||
             Seen.insert(Named->getIdentifier()).second;
    }
    llvm::SmallPtrSet<const IdentifierInfo *, 16> Seen;
  };
  return !Finder().TraverseStmt(Function->getBody());
}

static void findLines(const ir::Function &F, const SourceManager &SM,
                      BodySite &Site) {
  auto Add = [&](const auto &Located) {
    if (Located.Loc)
      Site.Lines[Located.Loc] = SM.getSpellingLineNumber(
          SM.getFileLoc(SourceLocation::getFromRawEncoding(Located.Loc)));
  };
  Add(F);
  llvm::for_each(F.Declarations, Add);
  for (const ir::Block *B : F.Blocks) {
    llvm::for_each(B->Instructions, Add);
    Add(B->Last);
  }
}

ShellSite SiteFinder::shell(const FunctionDecl &Constructor,
                            const Shell &Opening) {
  ShellSite Site = {.Number = Opening.Number,
                    .Initializers = Opening.Initializers};
  const FunctionDecl *First = Constructor.getFirstDecl();
  for (const FunctionDecl *Beside :
       llvm::SmallSetVector<const FunctionDecl *, 2>(
           llvm::from_range, std::array{First, &Constructor})) {
    unsigned Last = Log.find(Beside->getEndLoc()).value_or(0);
    while (Beside != &Constructor && Log.tokens()[Last].isNot(tok::semi))
      ++Last;
    auto [File, End] =
        SM.getDecomposedExpansionLoc(Log.tokens()[Last].getLocation());
    const UserFile &Source = file(File);
    auto Between = [&](SourceLocation From, SourceLocation To) {
      return Source.Text
          .slice(SM.getFileOffset(SM.getExpansionLoc(From)),
                 SM.getFileOffset(SM.getExpansionLoc(To)))
          .str();
    };
    std::string Head = "UNRECURSE_MAYBE_UNUSED " + spaceOf(&Constructor);
    if (Beside == First)
      Head += "explicit ";
    else
      Head = (Beside->getNumTemplateParameterLists()
                  ? Between(Beside->getBeginLoc(), Beside->getInnerLocStart())
                  : "") +
             spaceOf(&Constructor) + (Beside->isInlined() ? "inline " : "") +
             Between(Beside->getQualifierLoc().getBeginLoc(),
                     Beside->getLocation());
    ShellSite::Declaration &Added = Site.Declarations.emplace_back(
        Source.site(End + 1, 0),
        Head + cast<CXXMethodDecl>(Beside)->getParent()->getNameAsString());
    for (unsigned Index : Opening.Parameters) {
      // Declarations may differ in a parameter's own qualifiers.
      const ParmVarDecl *Own = Constructor.getParamDecl(Index);
      QualType Type = Beside->getParamDecl(Index)
                          ->getType()
                          .getUnqualifiedType()
                          .withCVRQualifiers(Own->getType().getCVRQualifiers());
      Added.Parameters.emplace_back(printType(Type, Beside->getASTContext()),
                                    Own->getName());
    }
    if (Beside == &Constructor && !Opening.Late.empty()) {
      Site.List = Source.site(Opening.Begin, Opening.End - Opening.Begin);
      Site.Original = Source.Text.slice(Opening.Begin, Opening.End);
    }
  }
  return Site;
}

void SiteFinder::findClassEnd(const CXXRecordDecl &Class, BodySite &Site) {
  auto [File, Close] = SM.getDecomposedLoc(Class.getBraceRange().getEnd());
  const UserFile &Source = file(File);
  std::string Indent(indentAt(Source.Text, Close));
  Site.IsAdded = true;
  Site.Edit = Source.siteBefore(Close);
  Site.IndentUnit = Source.IndentUnit;
  Site.Outer = Indent + Site.IndentUnit;
  Site.Before = "\n" + Site.Outer;
  Site.After = "\n" + Indent;
  Site.BraceLine = SM.getLineNumber(File, Close);
}

BodySite SiteFinder::body(const FunctionDecl &Function,
                          ArrayRef<LoweredFunction> Lowered) {
  const CXXRecordDecl *Class = Function.isDefaulted()
                                   ? cast<CXXMethodDecl>(Function).getParent()
                                   : nullptr;
  SourceLocation Brace = Class ? Class->getBraceRange().getEnd()
                               : Function.getBody()->getBeginLoc();
  BodySite Site = {.Target = Build.Target,
                   .Brace = Brace.getRawEncoding(),
                   .Macros = runtimeMacrosAt(Brace),
                   .RunsOnHost = runsOnHost(&Function),
                   .HasInliningAttribute =
                       Function.hasAttr<AlwaysInlineAttr>() ||
                       Function.hasAttr<NoInlineAttr>(),
                   .RepeatsName = repeatsName(&Function),
                   .IsMeasurable = PP.getLangOpts().CPlusPlus14};
  if (!RivalMacros)
    RivalMacros = Log.macrosStartingWith(GeneratedPrefix);
  Site.Words.insert_range(*RivalMacros);
  if (Class)
    findClassEnd(*Class, Site);
  else
    findText(Function, Lowered.front(), Site);
  if (const std::optional<Shell> &Opening = Lowered.front().Opening)
    Site.Shell = shell(Function, *Opening);

  std::set<std::string> Ahead;
  for (const LoweredFunction &Each : Lowered) {
    Site.Functions.push_back(Each.IR->Index);
    Site.Words.insert_range(Each.Words.keys());
    Ahead.insert(Each.ForwardDeclarations.begin(),
                 Each.ForwardDeclarations.end());
    for (const std::string &Condition : Each.Conditions)
      if (!llvm::is_contained(Site.Conditions, Condition))
        Site.Conditions.push_back(Condition);
    if (Build.MarksLines)
      findLines(*Each.IR, SM, Site);
  }
  if (!Build.MarksLines)
    Site.BraceLine = 0;
  const Decl *Outermost = outermost(&Function);
  if (const TemplateDecl *Template = Outermost->getDescribedTemplate())
    Outermost = Template;
  auto [File, Start] = SM.getDecomposedExpansionLoc(Outermost->getBeginLoc());
  for (const std::string &Declaration : Ahead)
    Site.ForwardDeclarations
        .emplace_back(file(File).site(Start, 0).fill(Declaration + "\n"))
        .Edit.SharesPlace = true;
  return Site;
}

void SiteFinder::findText(const FunctionDecl &Function,
                          const LoweredFunction &Lowered, BodySite &Site) {
  auto [File, Open] =
      SM.getDecomposedExpansionLoc(Function.getBody()->getBeginLoc());
  auto OffsetOf = [&](SourceLocation Loc) {
    return SM.getFileOffset(SM.getExpansionLoc(Loc));
  };
  unsigned Close = OffsetOf(Function.getBody()->getEndLoc());
  const UserFile &Source = file(File);
  if (const std::optional<MacroExpansion> &Macro = Lowered.Expansion) {
    Site.Edit = Source.site(Macro->Offset, Macro->Length);
    Expanded.insert(SM.getComposedLoc(File, Macro->Offset));
    Site.Before = Macro->Before;
    Site.Inside = Macro->Body;
    Site.After = Macro->After;
  } else {
    Site.Inside = Source.Text.slice(Open + 1, Close);
    Site.Edit = Source.site(Open + 1, Site.Inside.size());
    // A template takes attributes only where it is first declared.
    const FunctionDecl *Head = Function.getDescribedFunctionTemplate()
                                   ? Function.getFirstDecl()
                                   : &Function;
    auto [In, Start] = SM.getDecomposedExpansionLoc(Head->getInnerLocStart());
    if (In == File && !isLambdaCallOperator(&Function) &&
        (Head == &Function ||
         (!Head->getFriendObjectKind() && Head->getLocation().isFileID())))
      Site.Head = Source.siteBefore(Start);
  }
  bool ClosesOwnLine = StringRef(Site.Inside).rtrim(" \t").ends_with("\n");
  Site.Outer = indentAt(
      Source.Text, ClosesOwnLine ? Close : OffsetOf(Function.getBeginLoc()));
  Site.IndentUnit =
      findIndentUnit(Site.Inside, Site.Outer).value_or(Source.IndentUnit);

  if (QualType Result = Function.getReturnType();
      isKeptForConstants(&Function)) {
    std::string Type = printType(Result, Function.getASTContext());
    Site.Constant = {Type, surroundsName(Type), Result->isUndeducedType(),
                     !PP.getLangOpts().CPlusPlus14};
  }
  Site.BraceLine = SM.getLineNumber(File, Open);
}

static bool canSpellSignature(const FunctionDecl &Callee,
                              const FunctionDecl &Caller,
                              const PreprocessorLog &Log) {
  const auto *Signature =
      Callee.getFirstDecl()->getType()->castAs<FunctionProtoType>();
  auto CanSpell = [&](QualType Type) {
    std::string Text = printType(Type, Callee.getASTContext());
    for (RawLexer Words(Text); Words.next();)
      if (!Words.word().empty() && Log.isEverMacro(Words.word()))
        return false;
    return !findPrivateType(Type, &Caller);
  };
  return CanSpell(Signature->getReturnType()) &&
         llvm::all_of(Signature->param_types(), CanSpell);
}

std::optional<EntrySite> SiteFinder::entry(const Alternatives &Choice,
                                           const CycleMap &Map,
                                           const Configurations &Configs) {
  const auto &[Caller, Region, Arms] = Choice;
  std::optional<unsigned> First = Log.find(Region->getBeginLoc()),
                          Last = Log.find(Region->getEndLoc());
  if (!First || !Last || Configs.hiddenIn(Region->getSourceRange()).Exists)
    return std::nullopt;
  if (Log.tokens()[*Last].isNot(tok::semi) && Region != Caller->getBody() &&
      Log.tokens()[*Last + 1].is(tok::semi))
    ++*Last;
  const Token &Final = Log.tokens()[*Last];
  auto [File, Begin] = SM.getDecomposedLoc(Region->getBeginLoc());
  if (!Final.getLocation().isFileID() ||
      SM.getFileID(Final.getLocation()) != File)
    return std::nullopt;

  const UserFile &Source = file(File);
  StringRef Text =
      Source.Text.slice(Begin, SM.getFileOffset(Final.getEndLoc()));
  EntrySite Site = {.Edit = Source.site(Begin, Text.size()),
                    .Text = Text.str(),
                    .Indent = std::string(indentAt(Source.Text, Begin)),
                    .IndentUnit = Source.IndentUnit.str(),
                    .Returns = isa<ReturnStmt>(Arms.front().Statement),
                    .Macros = runtimeMacrosAt(Region->getBeginLoc()),
                    .FirstLine =
                        Build.MarksLines ? SM.getLineNumber(File, Begin) : 0};
  // A lambda will hide each callee's name, so nothing else may need that.
  llvm::StringMap<unsigned> Uses, Calls;
  for (const Token &Word : Log.tokens().slice(*First, *Last + 1 - *First))
    if (Word.is(tok::identifier))
      ++Uses[Word.getIdentifierInfo()->getName()];
  for (const auto &[Statement, Call] : Arms) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Configs.mayBeReplaced(Callee->getDefinition(), Caller) ||
        !canSpellSignature(*Callee, *Caller, Log))
      return std::nullopt;
    auto Offset = [&](SourceLocation Loc) {
      return SM.getFileOffset(Loc) - Begin;
    };
    Site.Arms.push_back({*Map.indexOf(Callee->getDefinition()),
                         Offset(Statement->getBeginLoc()),
                         Offset(Call->getBeginLoc()),
                         Offset(Call->getEndLoc()) + 1});
    ++Calls[Callee->getName()];
  }
  llvm::StringSet<> Names;
  for (const CycleMember &Member : Map.cycle().Members)
    if (StringRef Name = plainName(Member.Definition);
        Calls.contains(Name) &&
        (!Names.insert(Name).second || Calls[Name] != Uses[Name] ||
         Log.isEverMacro(Name)))
      return std::nullopt;
  if (Text.contains('#') ||
      llvm::any_of(Arms, [&](const Alternatives::Arm &Arm) {
        return Arm.Statement->getEndLoc() != Arm.Call->getEndLoc();
      }))
    return std::nullopt;
  Site.Words.insert_range(Uses.keys());
  Site.Words.insert_range(Log.macrosStartingWith(GeneratedPrefix));
  Site.Include = include(*Caller);
  return Site;
}

void SiteFinder::kernel(const FunctionDecl &Function, const Options &Opts,
                        KernelSite &Site) {
  Site.Name = Function.getQualifiedNameAsString();
  Site.Loc = Function.getLocation();
  if (!mayEdit(Site.Loc, SM, Opts)) {
    Site.Obstacle = "its file is not rewritten";
    return;
  }
  // Of two launch bounds the last holds, and another configuration may have
  // one.
  for (SourceLocation Loc : {Function.getInnerLocStart(), Site.Loc}) {
    if (Loc == Site.Loc && Function.getQualifier())
      continue;
    if (Loc.isMacroID() &&
        (SM.isMacroArgExpansion(Loc) ||
         !PP.isAtStartOfMacroExpansion(Loc, &Loc) || Expanded.contains(Loc)))
      continue;
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    Site.Head = file(File).siteBefore(Offset);
    Site.Include = include(Function);
    return;
  }
  Site.Obstacle = "a macro declares it";
}

} // namespace unrecurse
