// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Which variables, or members of them, may still be read.

#ifndef UNRECURSE_LIB_PASSES_LIVENESS_H
#define UNRECURSE_LIB_PASSES_LIVENESS_H

#include "unrecurse/IR/Function.h"
#include "llvm/ADT/SparseBitVector.h"
#include <map>

namespace unrecurse {

class Liveness {
public:
  /// Whether the End of a variable counts as a read of it.
  enum class Ends { Read, Ignored };

  Liveness(const ir::Function &F, Ends Counting);

  /// In order of first use, without members of places that are live whole.
  std::vector<ir::Place> liveInto(const ir::Block *B) const;
  bool isAnyLiveInto(const ir::Block *B) const;
  /// Leaves \p Var out of all later answers.
  void ignore(const ir::Variable *Var);

private:
  using Set = llvm::SparseBitVector<>;
  struct Summary {
    Set Read, Killed, LiveIn;
  };

  unsigned number(const ir::Place &P);
  void read(Summary &S, const ir::Place &P);
  void kill(Summary &S, const ir::Variable *Var);
  void evaluate(Summary &S, llvm::ArrayRef<const ir::Expr *> Exprs);
  Summary summarize(const ir::Function &F, const ir::Block &B, Ends Counting);

  std::vector<ir::Place> Places;
  std::map<std::pair<const ir::Variable *, std::string>, unsigned> Numbers;
  llvm::DenseMap<const ir::Variable *, Set> PlacesOf;
  llvm::DenseMap<const ir::Block *, Summary> Summaries;
  Set Ignored;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_PASSES_LIVENESS_H
