// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Remembers the first reason why a function cannot be rewritten, so that
/// lowering need not check for failure at every step.

#ifndef UNRECURSE_SOURCE_REFUSAL_H
#define UNRECURSE_SOURCE_REFUSAL_H

#include "unrecurse/Support/Obstacle.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/Twine.h"

namespace unrecurse {

inline Obstacle obstacle(clang::SourceLocation Loc, const llvm::Twine &Why,
                         const llvm::Twine &Remedy) {
  return {Loc.getRawEncoding(), Why.str(), Remedy.str()};
}

class Refusal {
public:
  void operator()(clang::SourceLocation Loc, const llvm::Twine &Why,
                  const llvm::Twine &Remedy) {
    if (!First)
      First = obstacle(Loc, Why, Remedy);
  }
  const std::optional<Obstacle> &reason() const { return First; }

private:
  std::optional<Obstacle> First;
};

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_REFUSAL_H
