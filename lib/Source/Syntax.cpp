// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Answers small questions about declarations, types and expressions.

#include "unrecurse/Source/Syntax.h"
#include "unrecurse/Support/SourceSet.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/IgnoreExpr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace unrecurse {

bool isInSystemHeader(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  return Sources.isInSystemHeader(D.getLocation());
}

bool isInHeader(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  SourceLocation Loc = Sources.getExpansionLoc(D.getLocation());
  StringRef Name = Sources.getFilename(Loc);
  return !Sources.isWrittenInMainFile(Loc) ||
         (Name != StdinName &&
          !llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c"},
                              llvm::sys::path::extension(Name).lower()));
}

bool isDeclaredInHeader(const Decl &D) {
  return llvm::any_of(D.redecls(),
                      [](const Decl *Each) { return isInHeader(*Each); });
}

const FunctionDecl &writtenForm(const FunctionDecl &Function) {
  const FunctionDecl *Form = &Function;
  if (const FunctionDecl *Pattern = Form->getTemplateInstantiationPattern())
    Form = Pattern;
  // A generic lambda is instantiated anew with each template around it.
  if (const auto *Template = Form->getDescribedFunctionTemplate();
      Template && isLambdaCallOperator(Form)) {
    while (const auto *Outer = Template->getInstantiatedFromMemberTemplate())
      Template = Outer;
    return *Template->getTemplatedDecl();
  }
  return Form == &Function ? Function : writtenForm(*Form);
}

const CXXRecordDecl &writtenForm(const CXXRecordDecl &Class) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  return Pattern && Pattern != &Class ? writtenForm(*Pattern) : Class;
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  if (Function->getTemplateInstantiationPattern())
    return &writtenForm(*Function);
  return Function->getDefinition() ? Function->getDefinition() : Function;
}

const FunctionDecl &outermostFunction(const FunctionDecl &Function) {
  const FunctionDecl *Outermost = &Function;
  for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent())
    if (const auto *Enclosing = dyn_cast<FunctionDecl>(Scope))
      Outermost = Enclosing;
  return *Outermost;
}

std::string fullNameOf(const FunctionDecl &Function) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Function.getNameForDiagnostic(
      Out, Function.getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  return Name;
}

static SmallVector<TemplateArgument> templateArguments(const FunctionDecl *F) {
  SmallVector<TemplateArgument> Arguments;
  if (const TemplateArgumentList *Own = F->getTemplateSpecializationArgs())
    llvm::append_range(Arguments, Own->asArray());
  for (const DeclContext *Scope = F->getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
      llvm::append_range(Arguments, Class->getTemplateArgs().asArray());
  return Arguments;
}

bool haveSameTemplateArguments(const FunctionDecl *A, const FunctionDecl *B) {
  return llvm::equal(templateArguments(A), templateArguments(B),
                     [](const TemplateArgument &X, const TemplateArgument &Y) {
                       return X.structurallyEquals(Y);
                     });
}

bool isInLibrary(const Decl &D, StringRef Namespace) {
  for (const DeclContext *Scope = D.getDeclContext();
       Scope && !Namespace.empty(); Scope = Scope->getParent())
    if (plainName(dyn_cast<NamespaceDecl>(Scope)) == Namespace)
      return isInSystemHeader(D);
  return false;
}

StringRef plainName(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

bool isVirtual(const FunctionDecl *Function) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  return Method && Method->isVirtual();
}

const CXXRecordDecl *classOf(QualType Type) {
  return Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

SmallVector<QualType> subobjectsOf(const CXXRecordDecl &Class) {
  SmallVector<QualType> Types;
  for (const CXXBaseSpecifier &Base : Class.bases())
    Types.push_back(Base.getType());
  for (const FieldDecl *Field : Class.fields())
    Types.push_back(Field->getType());
  return Types;
}

SmallVector<QualType> typesAmong(ArrayRef<TemplateArgument> Arguments) {
  SmallVector<QualType> Types;
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Type)
      Types.push_back(Argument.getAsType());
    else if (Argument.getKind() == TemplateArgument::Pack)
      Types.append(typesAmong(Argument.pack_elements()));
  return Types;
}

const Expr *implicitOperand(const Expr *E) {
  if (const Expr *Inner = IgnoreImplicitSingleStep(const_cast<Expr *>(E));
      Inner != E)
    return Inner;
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return List->getSubExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      Construct && !isa<CXXTemporaryObjectExpr>(E) && Construct->getNumArgs() &&
      Construct->getParenOrBraceRange().isInvalid())
    return Construct->getArg(0);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
      Call && isa_and_nonnull<CXXConversionDecl>(Call->getDirectCallee()) &&
      Call->getEndLoc() == Call->getImplicitObjectArgument()->getEndLoc())
    return Call->getImplicitObjectArgument();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == OO_Arrow)
    return Call->getArg(0);
  return nullptr;
}

const Expr *asWritten(const Expr *E) {
  while (const Expr *Inner = implicitOperand(E))
    E = Inner;
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getSyntacticForm())
    return List->getSyntacticForm();
  return E;
}

bool takesBase(const Expr *E) {
  for (; E && !isa<MaterializeTemporaryExpr>(E); E = implicitOperand(E))
    if (const auto *Cast = dyn_cast<CastExpr>(E); Cast && !Cast->path_empty())
      return true;
  return false;
}

WrittenOperator operatorOf(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return {BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
            Binary->getLHS(), Binary->getRHS()};
  if (const auto *Unary = dyn_cast<UnaryOperator>(S);
      Unary && !Unary->isPostfix())
    return {UnaryOperator::getOverloadedOperator(Unary->getOpcode()), nullptr,
            Unary->getSubExpr()};
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
  if (!Call || !Call->isTypeDependent())
    return {};
  if (Call->getNumArgs() == 1)
    return {Call->getOperator(), nullptr, Call->getArg(0)};
  return {Call->getOperator(), Call->getArg(0), Call->getArg(1)};
}

const Expr *valueSource(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const Expr *Target = storedBy(E))
    return valueSource(Target);
  if (const auto *Comma = dyn_cast<BinaryOperator>(E);
      Comma && Comma->isCommaOp())
    return valueSource(Comma->getRHS());
  // A template has this form wherever some such operator is declared.
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->isTypeDependent() &&
      (Call->isAssignmentOp() ||
       llvm::is_contained({OO_PlusPlus, OO_MinusMinus, OO_Comma},
                          Call->getOperator())))
    return valueSource(Call->getArg(Call->getOperator() == OO_Comma));
  return E;
}

const VarDecl *variableNamedBy(const Stmt *S) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

const Expr *loadedBy(const Stmt *S) {
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(S);
  return Cast && Cast->getCastKind() == CK_LValueToRValue ? Cast->getSubExpr()
                                                          : nullptr;
}

const Expr *storedBy(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  return Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
                                                  : nullptr;
}

bool selectsPart(const MemberExpr *Member) {
  return isa<FieldDecl>(Member->getMemberDecl()) &&
         !Member->getMemberDecl()->getType()->isReferenceType();
}

bool selectsPart(const ArraySubscriptExpr *Element) {
  return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
}

bool anyNode(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Matches) {
  return S &&
         (Matches(S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
            return anyNode(Child, Matches);
          }));
}

} // namespace unrecurse
