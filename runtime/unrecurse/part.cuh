// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the functions of a Machine find and call each other. It relies on
// function templates being instantiated at the end of the file, when all are
// known.

#ifndef UNRECURSE_PART_CUH
#define UNRECURSE_PART_CUH

#include "machine.cuh"

namespace unrecurse {
namespace detail {

#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1301
#endif
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wundefined-inline"
#pragma clang diagnostic ignored "-Wundefined-internal"
#endif

// Declares the functions that the part's Link defines.
template <class Owner, unsigned kIndex> struct Socket {
  friend UNRECURSE_INLINE void runPart(Socket, Owner &);
  friend UNRECURSE_INLINE const void *targetOfPart(Socket);
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto isLinked(Socket);
#endif
};

template <class Owner, unsigned kIndex, class Body> struct Link {
  using Own = Socket<Owner, kIndex>;
  UNRECURSE_ANY_SPACE
  friend UNRECURSE_INLINE void runPart(Own, Owner &machine) {
    Body::runSteps(machine);
  }
  UNRECURSE_ANY_SPACE
  friend UNRECURSE_INLINE const void *targetOfPart(Own) {
    return Body::virtualTarget();
  }
#if __cplusplus >= 201402L
  friend UNRECURSE_DECLARED auto isLinked(Own) { return true; }
#endif
};

#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#pragma nv_diagnostic pop
#endif
#ifdef __clang__
#pragma clang diagnostic pop
#endif
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma GCC diagnostic pop
#endif

template <bool> struct Flag {};

// A file may include some of a cycle's headers and not others.
template <class Own, class = decltype(isLinked(Own()))>
UNRECURSE_DECLARED Flag<true> findLink(Own *);
UNRECURSE_DECLARED Flag<false> findLink(const void *);

template <class Owner, unsigned kIndex, bool = Owner::kMayLackParts>
struct Presence : Flag<true> {};
template <class Owner, unsigned kIndex>
struct Presence<Owner, kIndex, true>
    : decltype(detail::findLink(
          static_cast<Socket<Owner, kIndex> *>(nullptr))){};

template <unsigned kIndex, class Owner>
UNRECURSE_INLINE void tryPart(Owner &machine, Flag<true>) {
  if (machine.nextStep >> kPartShift == kIndex)
    runPart(Socket<Owner, kIndex>(), machine);
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE void tryPart(Owner &, Flag<false>) {}

// Halves the range, so that a large cycle does not nest templates deeply.
template <unsigned kFirst, unsigned kCount> struct Parts {
  template <class Owner> static UNRECURSE_INLINE void tryAll(Owner &machine) {
    Parts<kFirst, kCount / 2>::tryAll(machine);
    Parts<kFirst + kCount / 2, kCount - kCount / 2>::tryAll(machine);
  }
};
template <unsigned kIndex> struct Parts<kIndex, 1> {
  template <class Owner> static UNRECURSE_INLINE void tryAll(Owner &machine) {
    detail::tryPart<kIndex>(machine, Presence<Owner, kIndex>());
  }
};

template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool aimAt(Owner &machine, const void *target, Flag<true>) {
  if (target != targetOfPart(Socket<Owner, kIndex>()))
    return false;
  machine.nextStep = firstStepOf(kIndex);
  return true;
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool aimAt(Owner &, const void *, Flag<false>) {
  return false;
}

UNRECURSE_INLINE bool holds(Flag<true>) { return true; }
UNRECURSE_INLINE bool holds(Flag<false>) { return false; }

// What a parameter is passed as, and what a variable that takes it holds.
template <class Held> struct Wire : Identity<Unqualified<Held>> {};
template <class Object> struct Wire<Object &> : Identity<Object *> {};
template <class Object> struct Wire<Object &&> : Identity<Object *> {};
template <class Declared> struct Wire<Var<Declared>> : Wire<Declared> {};

template <class Declared> struct Sender {
  static UNRECURSE_INLINE const Declared &wire(const Declared &value) {
    return value;
  }
};
template <class Object> struct Sender<Object &> {
  static UNRECURSE_INLINE Object *wire(Object &object) {
    return Binding<Object &>(object).address;
  }
};
template <class Object> struct Sender<Object &&> : Sender<Object &> {};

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
UNRECURSE_INLINE Returned run(Owner &machine) {
  do
    Parts<0, Owner::kPartCount>::tryAll(machine);
  while (machine.resume());
  return Receiver<Returned>::take(machine);
}

// The arguments or the result of a machine that runs in another function.
template <class Owner> struct Message {
  template <class Result>
  UNRECURSE_INLINE void readResult(Result &result) const {
    detail::unpack<0>(io, result);
  }
  decltype(Owner::io) io;
};

} // namespace detail

// Where a function runs the loop: in a copy of its own.
struct Inlined {
  UNRECURSE_ANY_SPACE
  template <class Owner, class Returned, class... Wires>
  static UNRECURSE_INLINE Returned run(const char *function, unsigned step,
                                       const Wires &...arguments) {
    typename Owner::FrameStorage frames;
    typename Owner::RecordStorage records;
    Owner machine(frames, records, function);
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
  static UNRECURSE_INLINE Returned run(const char *function, unsigned step,
                                       const Wires &...arguments) {
    detail::Message<Owner> message = {};
    detail::pack<0>(message.io, arguments...);
    exchange(function, step, message);
    return detail::Receiver<Returned>::take(message);
  }

private:
  UNRECURSE_ANY_SPACE
  template <class Owner>
  static UNRECURSE_NOT_INLINE(kMaxRegisters) void exchange(
      const char *function, unsigned step, detail::Message<Owner> &message) {
    typename Owner::FrameStorage frames;
    typename Owner::RecordStorage records;
    Owner machine(frames, records, function);
    machine.io = message.io;
    machine.nextStep = step;
    detail::run<void>(machine);
    message.io = machine.io;
  }
};

// What a function's local class derives from, unless it overrides this.
struct NotVirtual {
  static UNRECURSE_INLINE const void *virtualTarget() { return nullptr; }
};

// A template parameter that is a value, as part of a machine's key.
template <class Type, Type kValue> struct Value;

// In a machine's key, keeps the linker from taking another file's loop, which
// may have other functions under the same names, or lack some.
namespace {
struct ThisFile;
} // namespace

// The argument for a parameter that has no name to be passed on by.
template <class Declared> UNRECURSE_INLINE Declared unnamed() {
  // A reference needs an address that is aligned and not null.
  Words<detail::WordsIn<Var<Declared>>::kValue> filler = {
      {detail::Arena::kGranuleBytes}};
  Var<Declared> value;
  detail::unpack<0>(filler, value);
  return static_cast<Declared &&>(*value);
}

// Whether this file has the function. If not, the caller makes an ordinary
// call.
template <unsigned kIndex, class Owner> UNRECURSE_INLINE bool hasPart(Owner &) {
  return detail::holds(detail::Presence<Owner, kIndex>());
}

// Whether a virtual call to `target` lands in one of these functions. If so, it
// is where callTarget() goes.
template <unsigned... kIndices, class Owner>
UNRECURSE_INLINE bool findsPart(Owner &machine, const void *target) {
  bool isFound = false;
  const bool tried[] = {
      (isFound = isFound ||
                 detail::aimAt<kIndices>(
                     machine, target, detail::Presence<Owner, kIndices>()))...};
  (void)tried;
  return detail::kKnowsVtables && isFound;
}

namespace detail {

// Compares only the low words, which halves what an ordinary call pays.
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool mayBeTargetOf(const void *target, Flag<true>) {
  return Word(Size(target)) ==
         Word(Size(targetOfPart(Socket<Owner, kIndex>())));
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool mayBeTargetOf(const void *, Flag<false>) {
  return false;
}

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
    typename Owner::FrameStorage frames;
    typename Owner::RecordStorage records;
    Owner machine(frames, records, function);
    if (!unrecurse::findsPart<kIndices...>(machine,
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

// One function of the machine. `this` is its first parameter.
template <class Owner, unsigned kIndex, class Signature> struct Part;

template <class Owner, unsigned kIndex, class Returned, class... Parameters>
struct Part<Owner, kIndex, Returned(Parameters...)> {
  static UNRECURSE_INLINE void callTarget(Owner &machine,
                                          Parameters... arguments) {
    machine.send(detail::Sender<Parameters>::wire(arguments)...);
  }

  static UNRECURSE_INLINE void callPart(Owner &machine,
                                        Parameters... arguments) {
    machine.send(detail::Sender<Parameters>::wire(arguments)...);
    machine.nextStep = firstStepOf(kIndex);
  }

  template <class... Variables>
  static UNRECURSE_INLINE void readArguments(Owner &machine,
                                             Variables &...variables) {
    static_assert(
        detail::IsSame<void(typename detail::Wire<Parameters>::Type...),
                       void(typename detail::Wire<Variables>::Type...)>::kValue,
        "rewrite the original again for this configuration");
    detail::unpack<0>(machine.io, variables...);
  }

  template <class... Result>
  static UNRECURSE_INLINE void finishCall(Owner &machine,
                                          const Result &...result) {
    static_assert(
        detail::IsSame<void(typename detail::Wire<Result>::Type...),
                       typename detail::Receiver<Returned>::Wires>::kValue,
        "rewrite the original again for this configuration");
    machine.send(result...);
    machine.nextStep = Owner::kReturning;
  }

  // Stands for `object->*member` in a call.
  template <class Where, unsigned... kIndices, class Object, class Member>
  static UNRECURSE_INLINE detail::Redirect<Owner, Returned(Parameters...),
                                           Member, Where, kIndices...>
  redirect(Object *object, Member member, const char *function) {
    return {object, member, function};
  }

  // As sources from earlier releases spell it.
  template <bool kInlines, unsigned... kIndices, class Object, class Member>
  static UNRECURSE_INLINE
      detail::Redirect<Owner, Returned(Parameters...), Member,
                       Choose<kInlines, Inlined, Apart<32>>, kIndices...>
      redirect(Object *object, Member member, const char *function) {
    return {object, member, function};
  }

  // Naming this class is what links the function's `Body` to the machine.
  template <class Body, class Where = Inlined>
  struct Entry : detail::Link<Owner, kIndex, Body> {
    UNRECURSE_ANY_SPACE
    static UNRECURSE_INLINE Returned runMachine(const char *function,
                                                Parameters... arguments) {
      return Where::template run<Owner, Returned>(
          function, firstStepOf(kIndex),
          detail::Sender<Parameters>::wire(arguments)...);
    }
  };
};

// A result that is not trivially copyable. The function builds it at an address
// that comes after its arguments.
template <class Returned> struct Built;

template <class Owner, unsigned kIndex, class Returned, class... Parameters>
struct Part<Owner, kIndex, Built<Returned>(Parameters...)>
    : Part<Owner, kIndex, void(Parameters..., void *)> {
  template <class Body, class Where = Inlined>
  struct Entry : detail::Link<Owner, kIndex, Body> {
    // The tool checks that the extra move has no effects.
    UNRECURSE_ANY_SPACE
    static UNRECURSE_INLINE Returned runMachine(const char *function,
                                                Parameters... arguments,
                                                decltype(nullptr)) {
      Slot<Unqualified<Returned>> result;
      Part<Owner, kIndex, void(Parameters..., void *)>::template Entry<
          Body, Where>::runMachine(function,
                                   static_cast<Parameters &&>(arguments)...,
                                   result.place().address);
      result.constructed(nullptr);
      return unrecurse::rvalue(*result);
    }
  };
};

} // namespace unrecurse

#endif // UNRECURSE_PART_CUH
