// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The ways into a cycle's machine from ordinary code, and how values get in and
// out.

#ifndef UNRECURSE_ENTRY_CUH
#define UNRECURSE_ENTRY_CUH

#include "dispatch.cuh"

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
template <class Returned, class Owner>
UNRECURSE_INLINE Returned run(Machine<Owner> &machine) {
  do
    Parts<0, Owner::kPartCount>::template tryAll<Owner>(machine);
  while (machine.resume());
  return Receiver<Returned>::take(machine);
}

// The arguments or the result of a machine that runs in another function.
template <class Owner> struct Message {
  template <class Result>
  UNRECURSE_INLINE void readResult(Result &result) const {
    detail::unpack<0>(io, result);
  }
  Words<LayoutOf<Owner>::kIoWords> io;
};

} // namespace detail

// Where a function runs the loop: in a copy of its own.
struct Inlined {
  UNRECURSE_ANY_SPACE
  template <class Owner, class Returned, class... Wires>
  static UNRECURSE_INLINE Returned run(typename Owner::Start start,
                                       unsigned step,
                                       const Wires &...arguments) {
    typename detail::Machine<Owner>::Frames frames;
    typename detail::Machine<Owner>::Records records;
    detail::Machine<Owner> machine(frames, records, start);
    machine.send(arguments...);
    machine.nextStep = step;
    return detail::run<Returned>(machine);
  }
};

// Or in one copy for the whole cycle, which spares a large one the square of
// its size in code.
template <unsigned kMaxRegisters = 255> struct Apart {
  UNRECURSE_ANY_SPACE
  template <class Owner, class Returned, class... Wires>
  static UNRECURSE_INLINE Returned run(typename Owner::Start start,
                                       unsigned step,
                                       const Wires &...arguments) {
    detail::Message<Owner> message = {};
    detail::pack<0>(message.io, arguments...);
    exchange(start, step, message);
    return detail::Receiver<Returned>::take(message);
  }

private:
  UNRECURSE_ANY_SPACE
  template <class Owner>
  static UNRECURSE_NOT_INLINE(kMaxRegisters) void exchange(
      typename Owner::Start start, unsigned step,
      detail::Message<Owner> &message) {
    typename detail::Machine<Owner>::Frames frames;
    typename detail::Machine<Owner>::Records records;
    detail::Machine<Owner> machine(frames, records, start);
    machine.io = message.io;
    machine.nextStep = step;
    detail::run<void>(machine);
    message.io = machine.io;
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
    if (UNRECURSE_UNLIKELY(kKnowsVtables && mayNest))
      return enter(Where(), function, member, object,
                   static_cast<Parameters &&>(arguments)...);
    return (object->*member)(static_cast<Parameters &&>(arguments)...);
  }

  UNRECURSE_ANY_SPACE
  static UNRECURSE_INLINE Returned enter(Inlined, const char *function,
                                         Member member, Pointer object,
                                         Parameters... arguments) {
    typename Machine<Owner>::Frames frames;
    typename Machine<Owner>::Records records;
    Machine<Owner> machine(frames, records, function);
    if (!unrecurse::findsPart<kIndices...>(static_cast<Owner &>(machine),
                                           unrecurse::targetOf(object, member)))
      return (object->*member)(static_cast<Parameters &&>(arguments)...);
    machine.send(object, Sender<Parameters>::wire(arguments)...);
    return detail::run<Returned>(machine);
  }

  // Out of line, so that a call that does not nest saves none of its registers.
  UNRECURSE_ANY_SPACE
  template <unsigned kMaxRegisters>
  static UNRECURSE_NOT_INLINE(kMaxRegisters) Returned
      enter(Apart<kMaxRegisters>, const char *function, Member member,
            Pointer object, Parameters... arguments) {
    return enter(Inlined(), function, member, object,
                 static_cast<Parameters &&>(arguments)...);
  }

  Pointer object;
  Member member;
  const char *function;
};

} // namespace detail

} // namespace unrecurse

#endif // UNRECURSE_ENTRY_CUH
