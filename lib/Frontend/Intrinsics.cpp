// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads the toolkit's own declarations, so that a new toolkit needs no new
/// list.

#include "LikeNvcc.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace unrecurse {

StringRef intrinsicDeclarations() {
  return R"(
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#undef __DEVICE_FUNCTIONS_H__
#undef __SM_30_INTRINSICS_H__
#undef __SM_32_INTRINSICS_H__
#pragma push_macro("__NV_LEGACY_LAUNCH")
#define __NV_LEGACY_LAUNCH
namespace __nvcc_intrinsics {
#include <crt/device_functions.h>

// This one stands among the mathematics, of which Clang has all the rest.
__device__ void *__nv_aligned_device_malloc(size_t, size_t);

// These are built into nvcc, and in no header.
#define __ATOMIC(__result, __name) \
  template <class __T, class... __Rest> \
  __device__ __result __nv_atomic_##__name(__T *, __Rest...);
#define __FETCH(__name) \
  __ATOMIC(void, __name) __ATOMIC(__remove_cv(__T), fetch_##__name)
__FETCH(add) __FETCH(sub) __FETCH(and) __FETCH(or) __FETCH(xor)
__FETCH(min) __FETCH(max)
__ATOMIC(void, load) __ATOMIC(__remove_cv(__T), load_n)
__ATOMIC(void, store) __ATOMIC(void, store_n)
__ATOMIC(void, exchange) __ATOMIC(__remove_cv(__T), exchange_n)
__ATOMIC(bool, compare_exchange) __ATOMIC(bool, compare_exchange_n)
__device__ void __nv_atomic_thread_fence(int, int = 0);
#undef __FETCH
#undef __ATOMIC

// Clang has no extended lambdas, only plain ones.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
}
#pragma pop_macro("__NV_LEGACY_LAUNCH")
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
)";
}

using Overloads = llvm::MapVector<DeclarationName, SmallVector<NamedDecl *, 1>>;

static void collect(const DeclContext &Scope, Overloads &Found) {
  for (Decl *D : Scope.decls()) {
    if (auto *Named = dyn_cast<NamedDecl>(D); Named && Named->getDeclName()) {
      // Of several declarations, the last has all that is known.
      if (!D->isInvalidDecl() && D == D->getMostRecentDecl())
        Found[Named->getDeclName()].push_back(Named);
    } else if (isa<LinkageSpecDecl, EnumDecl>(D)) {
      collect(*cast<DeclContext>(D), Found);
    }
  }
}

bool adoptMissingIntrinsics(Sema &S, Decl &TopLevel) {
  auto *Namespace = dyn_cast<NamespaceDecl>(&TopLevel);
  if (!Namespace || Namespace->getName() != "__nvcc_intrinsics")
    return false;
  Overloads Declared;
  collect(*Namespace, Declared);
  TranslationUnitDecl *Global = S.Context.getTranslationUnitDecl();
  for (const auto &[Name, Candidates] : Declared) {
    // The C library has a `__tanhf` too, for the host.
    auto Existing =
        llvm::filter_to_vector(Global->lookup(Name), [](NamedDecl *D) {
          const FunctionDecl *Function =
              D->getUnderlyingDecl()->getAsFunction();
          return !Function || Function->hasAttr<CUDADeviceAttr>();
        });
    // Clang may give a lone function other parameters. A second one would make
    // calls ambiguous.
    if (!Existing.empty() && Candidates.size() == 1)
      continue;
    for (NamedDecl *Candidate : Candidates) {
      auto IsSame = [&](NamedDecl *Other) {
        FunctionDecl *New = Candidate->getAsFunction();
        FunctionDecl *Old = Other->getUnderlyingDecl()->getAsFunction();
        return !New || !Old ||
               !S.IsOverload(New, Old, /*UseMemberUsingDeclRules=*/false,
                             /*ConsiderCudaAttrs=*/false);
      };
      if (llvm::any_of(Existing, IsSame))
        continue;
      Global->makeDeclVisibleInContext(Candidate);
      S.PushOnScopeChains(Candidate, S.TUScope, /*AddToContext=*/false);
    }
  }
  return true;
}

} // namespace unrecurse
