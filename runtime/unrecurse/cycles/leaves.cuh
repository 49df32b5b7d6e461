// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes a virtual call that leaves the loop a direct one, which can be inlined,
// if it lands in a class that the file lists. Any other class gets its ordinary
// call.

#ifndef UNRECURSE_LEAVES_CUH
#define UNRECURSE_LEAVES_CUH

#include "../values/frame.cuh"
#include "virtual_call.cuh"

// NVRTC has no counter.
#ifdef __COUNTER__
#define UNRECURSE_UNIQUE __COUNTER__
#else
#define UNRECURSE_UNIQUE __LINE__
#endif

// Lists classes for the virtual functions of `base`. It goes at the end of a
// file, where they are all complete and templates are instantiated. Two lists
// for one base, as when files are compiled as one, count as none.
#ifdef __CUDA_ARCH__
#define UNRECURSE_LEAVES(base, ...)                                            \
  extern "C++" {                                                               \
  namespace unrecurse {                                                        \
  template <unsigned kList = 0>                                                \
  UNRECURSE_DECLARED Leaves<__VA_ARGS__>                                       \
  leavesOf(Identity<base>, Words<kList + UNRECURSE_UNIQUE> * = nullptr);       \
  }                                                                            \
  }                                                                            \
  static_assert(true, "")
#else
#define UNRECURSE_LEAVES(base, ...) static_assert(true, "")
#endif

namespace unrecurse {

template <class... Classes> struct Leaves {};

namespace detail {

template <class Base, class Signature>
UNRECURSE_DECLARED decltype(leavesOf(Identity<Base>()))
findLeaves(Signature Base::*);
template <class... Any> UNRECURSE_DECLARED Leaves<> findLeaves(Any...);

template <class Object, class Member, class Returned, class... Parameters>
struct DirectCall {
  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE Returned operator()(Parameters... arguments) const {
    return callAmong(decltype(detail::findLeaves(member))(), member,
                     static_cast<Parameters &&>(arguments)...);
  }

  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE Returned callAmong(Leaves<>, Member,
                                      Parameters... arguments) const {
    return (object->*member)(static_cast<Parameters &&>(arguments)...);
  }

  // This is the call that the vtable would make, of a constant.
  template <class First, class... Rest, class Base, class Signature>
  UNRECURSE_INLINE Returned callAmong(Leaves<First, Rest...>, Signature Base::*,
                                      Parameters... arguments) const {
    using Function = Returned (*)(const Base *, Parameters...);
    // The target is looked up twice. Given the value that it compared, nvcc may
    // merge this call with the ordinary one before it sees the constant.
    if (unrecurse::landsIn<First>(object, member))
      return reinterpret_cast<Function>(
          const_cast<void *>(unrecurse::targetIn<First>(member)))(
          object, static_cast<Parameters &&>(arguments)...);
    return callAmong(Leaves<Rest...>(), member,
                     static_cast<Parameters &&>(arguments)...);
  }

  Object *object;
  Member member;
};

template <class Object, class Member, class Base, class Returned,
          class... Parameters>
UNRECURSE_DECLARED DirectCall<Object, Member, Returned, Parameters...>
    directCallOf(Returned (Base::*)(Parameters...));
template <class Object, class Member, class Base, class Returned,
          class... Parameters>
UNRECURSE_DECLARED DirectCall<Object, Member, Returned, Parameters...>
directCallOf(Returned (Base::*)(Parameters...) const);

} // namespace detail

// Stands for `object->*member` in a call.
template <class Object, class Member>
UNRECURSE_INLINE auto direct(Object *object, Member member)
    -> decltype(detail::directCallOf<Object, Member>(member)) {
  return {object, member};
}

} // namespace unrecurse

#endif // UNRECURSE_LEAVES_CUH
