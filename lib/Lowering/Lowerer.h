// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The state of lowering one function. Its methods are defined in one file for
/// each kind of construct.

#ifndef UNRECURSE_LIB_LOWERING_LOWERER_H
#define UNRECURSE_LIB_LOWERING_LOWERER_H

#include "SourceText.h"
#include "unrecurse/Analysis/Body/EffectScanner.h"
#include "unrecurse/Analysis/Body/Mentions.h"
#include "unrecurse/Lowering/Lower.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

namespace unrecurse {

using ir::Primitive;

class Lowerer {
public:
  Lowerer(const LoweringInput &Input, TokenRange Body, ir::Function &Into);

  std::variant<LoweredFunction, ir::Obstacle> run();

private:
  /// A variable in scope, and those that were declared before it.
  struct Scope {
    ir::Variable *Var;
    const Scope *Outer;
  };
  struct JumpTarget {
    ir::Block *Block = nullptr;
    const Scope *InScope = nullptr;
  };
  /// Where the value of an expression goes; nowhere if Var is null.
  struct Destination {
    ir::Variable *Var = nullptr;
    clang::QualType Type;
  };
  /// A declaration's tokens: specifiers, declarator, then initialiser.
  struct Declarator {
    TokenRange Specifiers;
    unsigned First, Name, Last;
    ir::InitStyle Style = ir::InitStyle::Default;
    /// The name for a type that the specifiers define.
    std::optional<Hole> DefinedType;
  };
  /// What a return statement does, in the function or in an inner lambda.
  struct ReturnTarget {
    Destination To;
    JumpTarget Next;
    bool IsNonTrivial = false;
  };
  using VariableMap = llvm::DenseMap<const clang::ValueDecl *, ir::Variable *>;
  /// What an inner lambda sees from where it is written.
  struct Closure {
    CharRange Body;
    VariableMap Variables;
    const Scope *InScope = nullptr;
  };
  using Replaced = llvm::SmallDenseMap<const clang::Expr *, const ir::Expr *>;

  // Lower.cpp: the function as a whole, and the graph.
  MacroExpansion expandDefinition();
  ir::Block *newBlock(llvm::StringRef Hint);
  void add(ir::Instruction I);
  /// Gives what \p Lower adds, in place of adding it.
  std::vector<ir::Instruction> collect(llvm::function_ref<void()> Lower);
  void finish(ir::Terminator T);
  void continueIn(ir::Block *Next);
  void enterScope(ir::Variable *Var);
  void endVariable(ir::Variable *Var);
  void endVariablesUpTo(const Scope *Outer);
  void leaveScope(const Scope *Outer);
  void jumpTo(JumpTarget Target);
  ir::Variable *lookUp(llvm::StringRef Name) const;

  // LowerText.cpp: the user's text, and what it does to variables.
  ir::Expr withAccesses(SourceText::Rendered Text, bool IsStatement = false);
  void addAccess(ir::Expr &To, unsigned Token, bool IsStatement);
  void addAccess(ir::Expr &To, const BodyLayout::Word &Word);
  ir::Variable *outerMeaning(llvm::StringRef Name);
  const ir::Expr *text(TokenRange Tokens, llvm::ArrayRef<Hole> Holes = {});
  TokenRange tokensOf(const clang::Expr *E) const;
  TokenRange tokensOf(const clang::Stmt *S) const;
  void flushBefore(unsigned Token, bool KeepsPragmas = true);
  void flushTrailingComments(unsigned Token, bool StayTrailing);
  const ir::Expr *takeLeadIn(unsigned Token);

  // LowerStmt.cpp
  void lowerStmt(const clang::Stmt *S);
  void lowerBranchBody(const clang::Stmt *S);
  void lowerStatements(llvm::ArrayRef<const clang::Stmt *> Statements);
  void lowerBroken(const clang::Stmt *S);
  bool mustBreak(TokenRange Tokens) const;
  bool isWorthBreaking(const clang::Stmt *S) const;
  void lowerOpaque(llvm::ArrayRef<const clang::Stmt *> Run);
  void lowerJump(const clang::Stmt *S);
  ir::Block *labelBlock(const clang::LabelDecl *Label);
  void resolveGotos();

  // LowerControl.cpp
  void lowerIf(const clang::IfStmt *If);
  void lowerLoop(llvm::StringRef Keyword, llvm::function_ref<void()> Body,
                 llvm::function_ref<void(ir::Block *, ir::Block *)> Test,
                 llvm::function_ref<void()> Advance, bool TestsFirst = true);
  void lowerFor(const clang::Stmt *Init, const clang::DeclStmt *Declared,
                const clang::Expr *Condition, const clang::Expr *Increment,
                const clang::Stmt *Body, llvm::StringRef Keyword);
  ir::Variable *lowerRange(const clang::Expr *Init);
  void lowerRangeFor(const clang::CXXForRangeStmt *Loop);
  void lowerSwitch(const clang::SwitchStmt *Choice);
  void lowerCase(const clang::SwitchCase *Case);

  // LowerSignature.cpp
  void checkSignature();
  /// Whether a second copy of the body might not share a variable with it.
  bool mayHaveStatic(bool CountsConstants);
  void describeInterface();
  void lowerSelf();
  void substituteSelf(const clang::CXXRecordDecl *Class);
  void checkLambda();
  void lowerParameters();
  ir::Variable *declareUnnamed(const clang::ParmVarDecl *Parameter);
  void copyToLocal(const clang::ParmVarDecl *Parameter, ir::Variable *Var);

  // LowerFacts.cpp
  void describeFunction();

  // LowerOutermost.cpp
  void keepOutermostBody();
  bool canRedirect(TokenRange Call, const CallSite &Site) const;

  // LowerPack.cpp
  void lowerPack(const clang::ParmVarDecl *Pack);
  void restorePack();
  const ir::Expr *lowerPackArguments(const clang::Expr *Call,
                                     const CallSite &Site);

  // LowerResult.cpp
  ir::Variable *addResult(clang::QualType Type, const ir::Expr *Spelled,
                          const ObjectFacts &Object);
  void lowerResults();
  ir::Variable *resultOf(const CallSite &Site);
  /// Null if void.
  const ir::Expr *resultTypeOf(const CallSite &Site);
  bool buildsResultInPlace(const CallSite &Site) const;
  void lowerReturnValue(const clang::ReturnStmt *Return);
  void deliver(ir::Variable *To, const ir::Expr *Value, bool IsList);
  const ir::Expr *asInitializer(const ir::Expr *Value, const clang::Expr *E,
                                ir::Variable *To);
  void lowerCallInto(const clang::Expr *E, Destination To);
  const ir::Expr *lowerCallToTemporary(const clang::Expr *E, bool IsUsed);

  // LowerLambda.cpp
  const clang::LambdaExpr *asInnerLambda(const clang::Expr *E) const;
  ir::Variable *captureCopy(const clang::LambdaExpr *Lambda,
                            const clang::ValueDecl *Captured);
  ir::Variable *captureNew(const clang::LambdaExpr *Lambda,
                           const clang::VarDecl *Var);
  void captureVariables(const clang::LambdaExpr *Lambda);
  void declareClosure(const clang::VarDecl *Var,
                      const clang::LambdaExpr *Lambda);
  void checkInnerLambda(const clang::LambdaExpr *Lambda);
  llvm::SmallVector<ir::Variable *> passArguments(const CallSite &Site,
                                                  TokenRange Call,
                                                  const VariableMap &Captured);
  void inlineLambda(const clang::Expr *E, const CallSite &Site, Destination To);

  // DeducedResult.cpp
  const ir::Expr *spellDeducedResult();
  const ir::Expr *spellLambdaResult(const CallSite &Site);
  const clang::ReturnStmt *findDeducingReturn(const clang::Stmt *Body) const;
  std::optional<std::string> declarationsFor(const clang::Expr *Value);

  // LowerBindings.cpp
  const ir::Expr *selectPart(const clang::DecompositionDecl *Whole,
                             unsigned Index);
  /// \p Init is the initialiser for use in a type.
  void lowerBindings(const clang::DecompositionDecl *Whole,
                     llvm::function_ref<void(Destination)> Initialize,
                     const ir::Expr *Init);

  // MoveDecl.cpp
  bool moveBeforeLoop(const clang::DeclStmt *S);
  std::optional<Hole> moveTypeBeforeLoop(const clang::TagDecl *Tag);
  bool canGoBeforeLoop(TokenRange Tokens,
                       llvm::ArrayRef<const clang::NamedDecl *> Renaming = {});
  bool canComeEarlier(const clang::Decl *D);
  bool isNameFree(llvm::StringRef Name, unsigned First) const;
  bool isInUnparsedText(llvm::StringRef Name);
  bool canRename(const clang::NamedDecl *D);
  void rename(const clang::NamedDecl *D);

  std::string freshName(llvm::StringRef Hint);

  // LowerDecl.cpp
  void lowerDeclaration(const clang::DeclStmt *S);
  void lowerAnonymousUnion(const clang::VarDecl *Var, const ir::Expr *TypeName);
  bool isOwnParameter(const clang::ValueDecl *D) const;
  ir::Variable *declare(const clang::VarDecl *Var, const Declarator &Parts,
                        const ir::Expr *Init);
  void noteObstacles(ir::Variable &Made, const clang::VarDecl *Var,
                     const ObjectFacts &Object) const;
  void keepConstantUses(ir::Variable &Made, const clang::VarDecl *Var);
  void lowerVariable(const clang::VarDecl *Var, const Declarator &Parts);
  ir::Variable *addIntermediate(llvm::StringRef Hint, clang::QualType Type,
                                const ir::Expr *Spelling,
                                const ObjectFacts &Object);

  ir::Variable *addReference(llvm::StringRef Hint, const clang::Expr *E);

  // SpellTypes.cpp
  Declarator splitDeclaration(const clang::VarDecl *Var,
                              const clang::VarDecl *FirstOfGroup);
  const ir::Expr *spellPrefix(const Declarator &Parts,
                              llvm::ArrayRef<Hole> Holes = {});
  void spellType(ir::Variable &Made, const clang::VarDecl *Var,
                 const Declarator &Parts, const ir::Expr *Init);
  const ir::Expr *spellAuto(const clang::VarDecl *Var, const Declarator &Parts,
                            const ir::Expr *Init);
  const ir::Expr *withoutConst(const clang::VarDecl *Var,
                               const Declarator &Parts);
  void guardType(ir::Variable &Var, clang::QualType Type) const;
  void checkSpellable(ir::Variable &Var) const;
  const ir::Expr *spellResultType();
  const ir::Expr *print(clang::QualType Type);

  /// \p E for use in a type, where recursive calls stand for their result.
  const ir::Expr *unevaluated(const clang::Expr *E);
  /// `decltype(E)`, or `decltype((E))`.
  const ir::Expr *typeOf(const ir::Expr *E, bool Parenthesized = false);
  const ir::Expr *autoTypeOf(const ir::Expr *E);
  /// A pointer to the object that \p Value gives to `->` or to `.`.
  const ir::Expr *objectPointer(const ir::Expr *Value, bool IsArrow);
  void assume(Primitive Condition, const llvm::Twine &Type);
  /// An lvalue like \p Var, for use in a type.
  const ir::Expr *standIn(ir::Variable *Var);
  const ir::Expr *referentOf(const ir::Expr *Reference);
  const ir::Expr *valueTypeOf(const clang::Expr *E,
                              const clang::Expr *Parent = nullptr);

  // ClassifyTypes.cpp
  static ir::TypeKind kindOf(clang::QualType Type);
  bool isAssignable(clang::QualType Type) const;
  /// For an object that no instantiation has.
  ObjectFacts describeType(clang::QualType Type) const;
  void apply(const ObjectFacts &Object, ir::Variable &To) const;
  void settle(ir::Variable &Var, const ObjectFacts &Object,
              clang::QualType Type, bool CanAssign = true);

  // BuildExpr.cpp: expressions that need no statements.
  const ir::Expr *plain(const clang::Expr *E);
  const ir::Expr *build(const clang::Expr *E, const Replaced &Children);
  const ir::Expr *asArgument(const ir::Expr *E);
  bool isLocalAndPure(const clang::Stmt *S) const;
  bool isLocalAddress(const clang::Expr *E) const;
  bool isConstant(const clang::Expr *E) const;

  // LowerExpr.cpp: expressions that a recursive call splits.
  class FullExpression;
  void planArgument(const CallSite &Site, unsigned Index, TokenRange Tokens);
  bool isEarly(TokenRange Object, TokenRange Full) const;
  void checkEarlyObjects(TokenRange Tokens);
  void lowerFull(const clang::Expr *E, Destination To);
  void lowerFullCondition(const clang::Expr *E, ir::Block *True,
                          ir::Block *False);
  const ir::Expr *lowerFullValue(const clang::Expr *E);
  bool needsSplit(const clang::Expr *E) const;
  bool isPendingTemporary(const clang::Expr *E) const;
  bool isResultType(clang::QualType Type, const clang::Expr *E) const;
  void lowerInto(const clang::Expr *E, Destination To);
  bool lowerChoiceInto(const clang::Expr *E, Destination To);
  void lowerArm(const clang::Expr *E, Destination To);
  void lowerTruth(const clang::Expr *E, Destination To);
  bool mayNeedEnds(const clang::Expr *E) const;
  void lowerCondition(const clang::Expr *E, ir::Block *True, ir::Block *False);
  const ir::Expr *lowerValue(const clang::Expr *E);
  TokenRange withParentheses(TokenRange Tokens) const;
  const ir::Expr *lowerChoice(const clang::Expr *E);
  const ir::Expr *asOperandOf(const clang::Expr *Parent,
                              const ir::Expr *Operand);
  const ir::Expr *lowerOperands(const clang::Expr *E);

  // Promotions.cpp
  bool promotesOperands(const clang::Expr *Parent) const;
  /// The type that holds the operand \p E if a variable of its own type might
  /// not be promoted as it is; or null.
  const ir::Expr *promotedTypeOf(const clang::Expr *E,
                                 const clang::Expr *Parent);

  // KeepOperand.cpp: operands that are evaluated before a later call.
  const ir::Expr *keep(const clang::Expr *E, const clang::Expr *Parent);
  const ir::Expr *keepEach(const clang::Expr *E);
  const ir::Expr *keepPlace(const clang::Expr *E);
  const ir::Expr *keepValue(const clang::Expr *E, const clang::Expr *Parent,
                            const OperandFacts &Operand);
  bool isLongArithmetic(const clang::Expr *E) const;
  const ir::Expr *keepLongArithmetic(const clang::Expr *E,
                                     const OperandFacts &Operand);
  const ir::Expr *keepEither(const clang::Expr *E, const clang::Expr *Parent,
                             const OperandFacts &Operand);
  const ir::Expr *materialize(const clang::Expr *E);
  const ir::Expr *store(ir::Variable *Var, const ir::Expr *Value,
                        const clang::Expr *From = nullptr);
  ir::Variable *addHolder(llvm::StringRef Hint, const clang::Expr *E,
                          const OperandFacts &Operand,
                          const clang::Expr *Parent = nullptr);
  bool isStable(const ir::Expr *E) const;

  // SameCallee.cpp
  void assertSameCallee(const CallSite &Site,
                        llvm::ArrayRef<const clang::Expr *> Arguments);
  void assertSameArgument(const CallSite &Site, unsigned Index,
                          const clang::Expr *Argument);
  void assertSameClass(const CallSite &Site);
  void assertAlike(Primitive Trait, const ir::Expr *Wanted,
                   const ir::Expr *Given);
  const ir::Expr *forTypeOnly(const clang::Expr *E);
  void assumeQuietCopy();
  void assumeSameInstance(const CallSite &Site, unsigned Index);

  // LowerCall.cpp
  const ir::Expr *lowerCall(const clang::Expr *E, const CallSite &Site,
                            ir::Variable *Into = nullptr);
  const ir::Expr *lowerObject(const CallSite &Site, const clang::Expr *Call,
                              bool IsKept);
  const ir::Expr *lowerDefault(const CallSite &Site, unsigned Index,
                               clang::SourceLocation CallLoc);
  bool qualifyNames(const clang::Expr *Default, TokenRange Tokens,
                    const clang::FunctionDecl *Callee,
                    std::vector<Hole> &Holes);

  void keepReferenced(const CallSite &Site, const clang::Expr *Call);
  unsigned addCallee(const CallSite &Site);
  void suspend(const clang::Expr *E, const CallSite &Site, ir::Call Callee,
               const ir::Expr *Object, llvm::ArrayRef<const ir::Expr *> Values,
               ir::Variable *Into);
  void callOutsideLoop(const CallSite &Site, ir::Expr Call, ir::Variable *Into);
  ir::Variable *temporaryFor(const CallSite &Site, unsigned Index,
                             ObjectFacts Object);
  bool isBuiltByCaller(const CallSite &Site, unsigned Index) const;
  /// The recursive call that \p E is, if it is one.
  const CallSite *asCall(const clang::Expr *E) const;
  /// Even in a template, a recursive call's type is known.
  clang::QualType typeAsWritten(const clang::Expr *E) const;

  const LoweringInput &Input;
  const CycleLayout &Layout;
  const clang::FunctionDecl *Pattern;
  clang::ASTContext &Context;
  mutable Refusal Refuse;
  SourceText Source;
  InstanceFacts Facts;
  Mentions Names;
  EffectScanner Scanner{Input};

  ir::Function *F;
  VariableMap Variables;
  llvm::DenseMap<const clang::FunctionDecl *, Closure> Closures;
  llvm::SmallPtrSet<const clang::LambdaExpr *, 2> Inlined;
  std::vector<ir::Variable *> ParameterVariables;
  /// By canonical type, for calls of functions that return something else.
  llvm::DenseMap<void *, ir::Variable *> OtherResults;
  llvm::DenseSet<unsigned> Referenced;
  llvm::StringMap<ir::Variable *> OuterMeanings;
  /// Declared before the loop rather than as variables.
  llvm::StringSet<> NamesBeforeLoop;
  /// The names that such declarations had to give up.
  llvm::StringSet<> Renamed;
  /// Stands for `this`, if the recursion moves to other objects.
  ir::Variable *Self = nullptr;
  /// The values of a pack that changes from call to call.
  ir::Variable *PackValues = nullptr;
  /// Where to build a result that is not trivially copyable, and its type. The
  /// pointer is null for the outermost call's.
  ir::Variable *Out = nullptr;
  const ir::Expr *OutType = nullptr;
  unsigned Definitions = 0;
  /// What is left of a void call.
  const ir::Expr *NoValue = F->text("void()");

  /// Null after a jump.
  ir::Block *Current;
  /// Where the code that is being lowered starts.
  clang::SourceLocation Here = Pattern->getBody()->getBeginLoc();
  const ir::Expr *CompiledIf = nullptr;
  std::deque<Scope> Scopes;
  const Scope *Innermost = nullptr;
  /// The last token of the innermost block.
  unsigned ScopeEnd;
  /// Spans before this offset have been given a place.
  unsigned Flushed = 0;

  JumpTarget Break, Continue;
  ReturnTarget Returning;
  llvm::DenseMap<const clang::LabelDecl *, JumpTarget> Labels;
  std::vector<std::pair<JumpTarget, const clang::LabelDecl *>> Gotos;
  ir::Terminator *Switch = nullptr;
  /// The tokens of labels that are reached from outside their statement.
  std::set<unsigned> EntryPoints;

  // Of the full expression being lowered.
  /// Temporaries to build as variables, and the parameter each is for, if any.
  std::map<TokenRange, std::pair<const CallSite *, unsigned>> Pending;
  std::vector<ir::Variable *> Temporaries;
  llvm::SmallPtrSet<const ir::Variable *, 4> WrittenHere;
  /// The last long operand that was kept, and the variable that has its type.
  struct {
    const clang::Expr *Source = nullptr;
    TokenRange Tokens = {};
    ir::Variable *Holder = nullptr;
  } LongOperand;
  /// An operand is being lowered as a statement of its own.
  bool InChoice = false;
};

/// Lives while a full expression is lowered, and ends its temporaries.
class Lowerer::FullExpression {
public:
  FullExpression(Lowerer &L, const clang::Expr *E);
  FullExpression(const FullExpression &) = delete;
  FullExpression &operator=(const FullExpression &) = delete;
  ~FullExpression();

private:
  Lowerer &L;
};

/// For ir::Type::Number.
unsigned numberOf(clang::QualType Type);

/// The operands of \p E that have text, in the order in which nvcc evaluates
/// them; absent if \p E is no construct that a call may split.
std::optional<llvm::SmallVector<const clang::Expr *>>
operandsInOrder(const clang::Expr *E);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_LOWERER_H
