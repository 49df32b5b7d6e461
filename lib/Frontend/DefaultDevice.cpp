// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Qualifies what NVRTC takes to be the device's. `__device__` itself cannot be
/// applied by a pragma, as kernels and local variables must not get it.

#include "LikeNvrtc.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace unrecurse {

/// Clang lets the device use constants, lambdas and deduction guides as they
/// are.
static bool needsQualifier(const Decl &D) {
  if (D.hasAttr<CUDAHostAttr>() || D.hasAttr<CUDADeviceAttr>() ||
      D.hasAttr<CUDAGlobalAttr>() || D.hasAttr<CUDAConstantAttr>() ||
      D.hasAttr<CUDASharedAttr>())
    return false;
  if (const auto *Variable = dyn_cast<VarDecl>(&D))
    return Variable->isFileVarDecl() && !Variable->getType().isConstQualified();
  // An explicit specialisation takes after its template.
  const auto &Function = cast<FunctionDecl>(D);
  unsigned Lists = Function.getNumTemplateParameterLists();
  return !isLambdaCallOperator(&Function) && !isa<CXXDeductionGuideDecl>(D) &&
         (Lists == 0 || !Function.getTemplateParameterList(Lists - 1)->empty());
}

namespace {

struct DefaultDevice : ParsedAttrInfo {
  DefaultDevice() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "unrecurse_default_device"}};
    Spellings = Names;
    IsSupportedByPragmaAttribute = true;
  }

  void getPragmaAttributeMatchRules(
      SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &Rules,
      const LangOptions &) const override {
    Rules.emplace_back(attr::SubjectMatchRule_function, /*IsSupported=*/true);
    Rules.emplace_back(attr::SubjectMatchRule_variable, /*IsSupported=*/true);
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &) const override {
    if (needsQualifier(*D))
      D->addAttr(CUDADeviceAttr::Create(S.Context, D->getLocation()));
    return AttributeApplied;
  }
};

} // namespace

static const ParsedAttrInfoRegistry::Add<DefaultDevice>
    Registration("unrecurse_default_device", "");

StringRef defaultDevicePragma() {
  return "#pragma clang attribute unrecurse.push("
         "__attribute__((unrecurse_default_device)), "
         "apply_to = any(function, variable))\n";
}

} // namespace unrecurse
