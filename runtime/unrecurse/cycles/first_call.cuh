// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lets the arms of a branch each choose a call, which is made once their lanes
// have met again. Each arm would otherwise run the loop by itself.

#ifndef UNRECURSE_FIRST_CALL_CUH
#define UNRECURSE_FIRST_CALL_CUH

#include "part.cuh"

namespace unrecurse {

// The outermost call of a machine, to one of `Parts`.
template <class Owner, class Returned, class... Parts> class FirstCall {
public:
  template <class Called, class... Arguments>
  UNRECURSE_INLINE void aimAt(typename Owner::Start first,
                              Arguments &&...arguments) {
    static_assert(detail::IsSame<typename Called::Result, Returned>::kValue,
                  "rewrite the original again for this configuration");
    start = first;
    Called::packArguments(words, static_cast<Arguments &&>(arguments)...);
    step = Called::kFirstStep;
  }

  UNRECURSE_INLINE bool isAimed() const { return step != Owner::kReturning; }

  UNRECURSE_ANY_SPACE
  template <class Where = Inlined>
  UNRECURSE_INLINE Returned runMachine() const {
    return Where::template run<Owner, Returned>(start, step, words);
  }

private:
  typename Owner::Start start = {};
  Words<detail::Numbers<sizeof...(Parts)>{{Parts::kArgumentWords...}}.largest()>
      words = {};
  unsigned step = Owner::kReturning;
};

} // namespace unrecurse

#endif // UNRECURSE_FIRST_CALL_CUH
