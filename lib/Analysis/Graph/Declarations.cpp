// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Matches the user's functions and variables, leaving system headers
/// unvisited.

#include "Declarations.h"
#include "unrecurse/Analysis/Graph/LinkType.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace unrecurse {
namespace {

class Collector : public MatchFinder::MatchCallback {
public:
  UserDeclarations Found;

  void run(const MatchFinder::MatchResult &Result) override {
    const BoundNodes &Nodes = Result.Nodes;
    if (const auto *Function = Nodes.getNodeAs<FunctionDecl>("function"))
      add(*Function);
    if (const auto *Lambda = Nodes.getNodeAs<LambdaExpr>("lambda"))
      add(*Lambda);
    if (const auto *Class = Nodes.getNodeAs<CXXRecordDecl>("class"))
      add(*Class);
    if (const auto *Global = Nodes.getNodeAs<VarDecl>("global"))
      if (!Global->isTemplated() && !isInSystemHeader(*Global))
        Found.Globals.push_back(Global);
  }

private:
  /// The matchers enter a lambda's body without meeting its call operator.
  void add(const LambdaExpr &Lambda) {
    add(*Lambda.getCallOperator());
    if (const auto *Generic = Lambda.getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        add(*Instance);
  }

  void add(const FunctionDecl &Function) {
    if (isInSystemHeader(Function) || !Seen.insert(&Function).second)
      return;
    if (!Function.isImplicit() && !Function.isTemplateInstantiation())
      Found.Written.push_back(&Function);
    if (Function.doesThisDeclarationHaveABody() && !Function.isTemplated())
      Found.Definitions.push_back(&Function);
  }

  void add(const CXXRecordDecl &Class) {
    if (!Class.isImplicit() && &writtenForm(Class) == &Class &&
        !Class.hasUserDeclaredDestructor() && hasSmartPointers(Class))
      Found.Classes.push_back(&Class);
  }

  llvm::DenseSet<const FunctionDecl *> Seen;
};

} // namespace

UserDeclarations findUserDeclarations(ASTContext &Context) {
  Collector Declarations;
  MatchFinder Finder;
  Finder.addMatcher(functionDecl().bind("function"), &Declarations);
  Finder.addMatcher(
      varDecl(hasGlobalStorage(), hasInitializer(expr())).bind("global"),
      &Declarations);
  Finder.addMatcher(cxxRecordDecl(isDefinition()).bind("class"), &Declarations);
  Finder.addMatcher(lambdaExpr().bind("lambda"), &Declarations);

  std::vector<Decl *> UserScope;
  for (Decl *D : Context.getTranslationUnitDecl()->decls())
    if (D->getLocation().isValid() && !isInSystemHeader(*D))
      UserScope.push_back(D);
  std::vector<Decl *> WholeScope(Context.getTraversalScope());
  Context.setTraversalScope(UserScope);
  Finder.matchAST(Context);
  Context.setTraversalScope(WholeScope);
  return std::move(Declarations.Found);
}

const FunctionDecl *operatorBehind(const CXXMethodDecl &Invoker) {
  const CXXMethodDecl *Operator = Invoker.getParent()->getLambdaCallOperator();
  FunctionTemplateDecl *Generic = Operator->getDescribedFunctionTemplate();
  if (!Generic)
    return Operator;
  void *Position = nullptr;
  return Generic->findSpecialization(
      Invoker.getTemplateSpecializationArgs()->asArray(), Position);
}

bool isKernel(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>();
}

bool isMarkedForDevice(const FunctionDecl &Function) {
  return isKernel(Function) || isWritten<CUDADeviceAttr>(Function);
}

bool isMarkedExternal(const FunctionDecl &Function) {
  return llvm::any_of(
      Function.getMostRecentDecl()->specific_attrs<AnnotateAttr>(),
      [](const AnnotateAttr *Mark) {
        return Mark->getAnnotation() == ExternalAnnotation;
      });
}

bool isCallableOnDevice(const FunctionDecl &Function) {
  bool NeedsNoQualifier = Function.getLangOpts().CUDA &&
                          (Function.isConstexpr() || Function.isImplicit() ||
                           Function.isDefaulted());
  return !isKernel(Function) && !Function.isConsteval() &&
         (Function.hasAttr<CUDADeviceAttr>() || NeedsNoQualifier);
}

bool isCallableOnHost(const FunctionDecl &Function) {
  return !isKernel(Function) && !Function.isConsteval() &&
         (Function.hasAttr<CUDAHostAttr>() ||
          !Function.hasAttr<CUDADeviceAttr>());
}

std::optional<uint64_t> sizeInBytes(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  if (Type->isDependentType() || Type->isUndeducedType() ||
      Type->isIncompleteType())
    return std::nullopt;
  return Variable.getASTContext().getTypeSizeInChars(Type).getQuantity();
}

bool isBefore(SourceLocation A, SourceLocation B,
              const SourceManager &Sources) {
  if (A.isInvalid() || B.isInvalid())
    return B.isValid();
  return Sources.isBeforeInTranslationUnit(A, B);
}

} // namespace unrecurse
