// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The ways into a cycle's machine from ordinary code, and how values get in and
// out.

#ifndef UNRECURSE_ENTRY_CUH
#define UNRECURSE_ENTRY_CUH

#include "dispatch.cuh"
#include "leaves.cuh"

namespace unrecurse {
namespace detail {

template <class Returned> struct Receiver {
  using Wires = void(typename Wire<Returned>::Type);
  UNRECURSE_ANY_SPACE
  template <class Owner> static UNRECURSE_INLINE Returned take(Owner &machine) {
    Var<Returned> result;
    machine.readResult(result);
    return static_cast<Returned &&>(*result);
  }
};
template <> struct Receiver<void> {
  using Wires = void();
  template <class Owner> static UNRECURSE_INLINE void take(Owner &) {}
};

UNRECURSE_ANY_SPACE
template <class Returned, PartSet kLeftOut, class Owner>
UNRECURSE_INLINE Returned run(Machine<Owner> &machine) {
  do
    Parts<kLeftOut, 0, Owner::kPartCount>::template tryAll<Owner>(machine);
  while (machine.resume());
  return Receiver<Returned>::take(machine);
}

// The arguments or the result of a machine that runs in another function. Few
// words travel in registers, and few sizes make few copies of the loop.
template <unsigned kUsed> struct Message {
  template <class Result>
  UNRECURSE_INLINE void readResult(Result &result) const {
    detail::unpack<0>(io, result);
  }
  Words<kUsed> io;
};

template <class Returned> struct ResultWords : WordsIn<Var<Returned>> {};
template <> struct ResultWords<void> : WordsIn<> {};

constexpr UNRECURSE_DECLARED unsigned
messageWords(unsigned used, unsigned least, unsigned most) {
  return used <= least && least <= most ? least : most;
}

template <class Owner, PartSet kLeftOut, unsigned kMaxRegisters, unsigned kIn,
          unsigned kOut>
struct Exchange {
  using Result = Message<kOut>;

  UNRECURSE_ANY_SPACE
  static UNRECURSE_NOT_INLINE(kMaxRegisters) Result
      runApart(Room room, unsigned step, typename Owner::Start start,
               Words<kIn> arguments) {
    typename Machine<Owner>::Frames frames;
    typename Machine<Owner>::Records records;
    Machine<Owner> machine(frames, records, start, &room);
    machine.send(arguments);
    machine.nextStep = step;
    detail::run<void, kLeftOut>(machine);
    Result result;
    machine.readResult(result.io);
    return result;
  }
};

} // namespace detail

// Where a function runs the loop: in a copy of its own.
struct Inlined {
  UNRECURSE_ANY_SPACE
  template <class Owner, class Returned, PartSet kLeftOut = 0, class... Wires>
  static UNRECURSE_INLINE Returned run(typename Owner::Start start,
                                       unsigned step,
                                       const Wires &...arguments) {
    typename detail::Machine<Owner>::Frames frames;
    typename detail::Machine<Owner>::Records records;
    detail::Machine<Owner> machine(frames, records, start);
    machine.send(arguments...);
    machine.nextStep = step;
    return detail::run<Returned, kLeftOut>(machine);
  }
};

// Or in one copy for the whole cycle, which spares a large one the square of
// its size in code. That copy can be lent `kRoomBytes` for its stacks.
template <unsigned kMaxRegisters = 255, unsigned kRoomBytes = 0> struct Apart {
  UNRECURSE_ANY_SPACE
  template <class Owner, class Returned, PartSet kLeftOut = 0, class... Wires>
  static UNRECURSE_INLINE Returned run(typename Owner::Start start,
                                       unsigned step,
                                       const Wires &...arguments) {
    using namespace detail;
    constexpr unsigned kMost = LayoutOf<Owner>::kIoWords;
    constexpr unsigned kIn = messageWords(WordsIn<Wires...>::kValue, 8, kMost),
                       kOut = messageWords(ResultWords<Returned>::kValue, 4,
                                           kMost);
    Words<kIn> words = {};
    detail::pack<0>(words, arguments...);
    auto result =
        runWithRoom<kRoomBytes, kMaxRegisters,
                    Exchange<Owner, kLeftOut, kMaxRegisters, kIn, kOut>>(
            step, start, words);
    return Receiver<Returned>::take(result);
  }
};

// Either, without functions that the entry never leads to. Those may be
// templates that this file does not instantiate.
template <PartSet kLeftOut, class Where = Inlined> struct Without {
  UNRECURSE_ANY_SPACE
  template <class Owner, class Returned, class... Wires>
  static UNRECURSE_INLINE Returned run(typename Owner::Start start,
                                       unsigned step,
                                       const Wires &...arguments) {
    return Where::template run<Owner, Returned, kLeftOut>(start, step,
                                                          arguments...);
  }
};

namespace detail {

// A virtual call from outside the loop, which enters it if the target is one
// of the functions `kIndices`.
template <class Owner, class Signature, class Member, class Where,
          unsigned... kIndices>
struct Redirect;

template <class Owner, class Returned, class Pointer, class... Parameters,
          class Member, class Where, unsigned... kIndices>
struct Redirect<Owner, Returned(Pointer, Parameters...), Member, Where,
                kIndices...> {
  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE Returned operator()(Parameters... arguments) const {
    const void *target = unrecurse::targetOf(object, member);
    bool mayNest = false;
    const bool tried[] = {(mayNest |= detail::mayBeTargetOf<kIndices, Owner>(
                               target, Presence<Owner, kIndices>()))...};
    (void)tried;
    Owner aim;
    if (UNRECURSE_UNLIKELY(kKnowsVtables && mayNest) &&
        unrecurse::findsPart<kIndices...>(aim, target))
      return Where::template run<Owner, Returned>(
          function, aim.nextStep, object,
          Sender<Parameters>::wire(arguments)...);
    return DirectCall<typename NoPointer<Pointer>::Type, Member, Returned,
                      Parameters...>{object, member}(
        static_cast<Parameters &&>(arguments)...);
  }

  Pointer object;
  Member member;
  const char *function;
};

} // namespace detail

} // namespace unrecurse

#endif // UNRECURSE_ENTRY_CUH
