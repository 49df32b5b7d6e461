// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compares the tokens of each function that has an error with its AST.

#include "ErrorCollector.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace unrecurse {

/// Whether \p S refers to something by a name that is written at \p Loc.
static bool hasNameAt(const Stmt *S, SourceLocation Loc,
                      const SourceManager &Sources) {
  // The callee of a broken call is kept, but not resolved.
  if (!S || isa<RecoveryExpr>(S))
    return false;
  if (isa<DeclRefExpr, MemberExpr, OverloadExpr, CXXDependentScopeMemberExpr,
          DependentScopeDeclRefExpr>(S) &&
      Sources.isPointWithin(Loc, Sources.getFileLoc(S->getBeginLoc()),
                            Sources.getFileLoc(S->getEndLoc())))
    return true;
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return hasNameAt(Child, Loc, Sources);
  });
}

static bool hasLostSelfCall(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const Stmt *Body = Function.getBody();
  SourceLocation Name;
  for (RawLexer Raw(
           Sources.getExpansionRange(Body->getSourceRange()).getAsRange(),
           Sources, Function.getLangOpts());
       Raw.next();) {
    if (Name.isValid() && Raw.token().isOneOf(tok::l_paren, tok::less) &&
        !hasNameAt(Body, Name, Sources))
      return true;
    Name = Raw.word() == Function.getName() ? Raw.location() : SourceLocation();
  }
  return false;
}

namespace {

/// Finds the user's definitions, and the function templates in headers that
/// nothing instantiates.
class FunctionFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit FunctionFinder(const ASTContext &Context)
      : Sources(Context.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
    TraverseAST(Context);
  }

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (Sources.isInSystemHeader(Function->getLocation()))
      return true;
    bool HasBody =
        Function->doesThisDeclarationHaveABody() && Function->getBody();
    if (HasBody && !Function->isTemplateInstantiation())
      Written.push_back(Function);
    if (!Function->isTemplated()) {
      if (const FunctionDecl *Pattern =
              Function->getTemplateInstantiationPattern();
          Pattern && (Function->isReferenced() || Function->isDefined()))
        Used.insert(Pattern);
    } else if (HasBody && !Function->isInvalidDecl() &&
               !Function->getParentFunctionOrMethod() &&
               !Sources.isInMainFile(Function->getLocation())) {
      Patterns.push_back(Function);
    }
    return true;
  }

  std::vector<const FunctionDecl *> Written;

  bool isInUnusedTemplate(SourceLocation Loc) const {
    return llvm::any_of(Patterns, [&](const FunctionDecl *Pattern) {
      return !Used.contains(Pattern) &&
             encloses(Pattern->getBody()->getSourceRange(), Loc, Sources);
    });
  }

private:
  const SourceManager &Sources;
  std::vector<const FunctionDecl *> Patterns;
  llvm::DenseSet<const FunctionDecl *> Used;
};

} // namespace

void blameErrorsForLostCalls(ASTContext &Context, bool InHostCodeToo,
                             MutableArrayRef<ParseError> Errors) {
  std::vector<ParseError *> Suspects;
  for (ParseError &Problem : Errors)
    if (Problem.Severity == ParseError::Kind::Suspect)
      Suspects.push_back(&Problem);
  if (Suspects.empty())
    return;
  // nvcc does not read the body of a template until it is instantiated.
  FunctionFinder Found(Context);
  llvm::erase_if(Suspects, [&](ParseError *Problem) {
    if (Found.isInUnusedTemplate(Problem->Error.getLocation()))
      Problem->Severity = ParseError::Kind::Expected;
    return Problem->Severity == ParseError::Kind::Expected;
  });
  for (const FunctionDecl *Function : Found.Written) {
    auto Within = llvm::filter_to_vector(Suspects, [&](ParseError *Problem) {
      return encloses(Function->getSourceRange(), Problem->Error.getLocation(),
                      Context.getSourceManager());
    });
    if (!Within.empty() && Function->getIdentifier() &&
        (InHostCodeToo || Function->hasAttr<CUDADeviceAttr>()) &&
        hasLostSelfCall(*Function))
      for (ParseError *Problem : Within)
        Problem->Severity = ParseError::Kind::Fatal;
  }
}

} // namespace unrecurse
