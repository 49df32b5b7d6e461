// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the functions of a cycle call each other.

#ifndef UNRECURSE_PART_CUH
#define UNRECURSE_PART_CUH

#include "entry.cuh"

namespace unrecurse {
namespace detail {

template <class Object> struct RoomFor {
  static constexpr unsigned kBytes = sizeof(Var<Object>),
                            kAlignment = alignof(Var<Object>);
};
template <> struct RoomFor<void> {
  static constexpr unsigned kBytes = 0, kAlignment = 1;
};

template <class Frame, class Record, class Returned, class... Parameters>
using NeedsOf = Needs<SlotWords<Frame>::kValue, RoomFor<Record>::kBytes,
                      RoomFor<Record>::kAlignment,
                      larger(larger(1, WordsIn<Var<Parameters>...>::kValue),
                             (RoomFor<Returned>::kBytes + sizeof(Word) - 1) /
                                 sizeof(Word))>;

} // namespace detail

// The argument for a parameter that has no name to be passed on by.
template <class Declared> UNRECURSE_INLINE Declared unnamed() {
  // A reference needs an address that is aligned and not null. Zero is a value
  // of every bool and enumeration.
  Words<detail::WordsIn<Var<Declared>, char>::kValue> filler = {
      {detail::IsSame<Declared, Referent<Declared>>::kValue
           ? 0
           : detail::Arena::kGranuleBytes}};
  Var<Declared> value;
  detail::unpack<0>(filler, value);
  return static_cast<Declared &&>(*value);
}
template <> UNRECURSE_INLINE void unnamed<void>() {}

// One function of the machine. `this` is its first parameter.
template <class Owner, unsigned kIndex, class Signature> struct Part;

template <class Owner, unsigned kIndex, class Returned, class... Parameters>
struct Part<Owner, kIndex, Returned(Parameters...)> {
  using Result = Returned;
  static constexpr unsigned kFirstStep = firstStepOf(kIndex);
  static constexpr unsigned kArgumentWords =
      detail::WordsIn<Var<Parameters>...>::kValue;

  // Has the machine make room for this function, unless it has a Layout.
  template <class Frame, class Record = void>
  static UNRECURSE_INLINE
      detail::NeedsLink<Owner, kIndex,
                        detail::NeedsOf<Frame, Record, Returned, Parameters...>>
      reserve() {
    return {};
  }

  static UNRECURSE_INLINE void callTarget(Owner &machine,
                                          Parameters... arguments) {
    machine.send(detail::Sender<Parameters>::wire(arguments)...);
  }

  static UNRECURSE_INLINE void callPart(Owner &machine,
                                        Parameters... arguments) {
    machine.send(detail::Sender<Parameters>::wire(arguments)...);
    detail::machineOf(machine).aimAt(kFirstStep);
  }

  template <unsigned kCount>
  static UNRECURSE_INLINE void packArguments(Words<kCount> &words,
                                             Parameters... arguments) {
    detail::pack<0>(words, detail::Sender<Parameters>::wire(arguments)...);
  }

  template <class... Variables>
  static UNRECURSE_INLINE void readArguments(Owner &machine,
                                             Variables &...variables) {
    static_assert(
        detail::IsSame<void(typename detail::Wire<Parameters>::Type...),
                       void(typename detail::Wire<Variables>::Type...)>::kValue,
        "rewrite the original again for this configuration");
    detail::unpack<0>(detail::machineOf(machine).io, variables...);
  }

  template <class... Value>
  static UNRECURSE_INLINE void finishCall(Owner &machine,
                                          const Value &...result) {
    static_assert(
        detail::IsSame<void(typename detail::Wire<Value>::Type...),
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

  // As format 1 spells it.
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
    static UNRECURSE_INLINE Returned runMachine(typename Owner::Start start,
                                                Parameters... arguments) {
      return Where::template run<Owner, Returned>(
          start, kFirstStep, detail::Sender<Parameters>::wire(arguments)...);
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
    static UNRECURSE_INLINE Returned runMachine(typename Owner::Start start,
                                                Parameters... arguments,
                                                decltype(nullptr)) {
      Slot<Unqualified<Returned>> result;
      Part<Owner, kIndex, void(Parameters..., void *)>::template Entry<
          Body, Where>::runMachine(start,
                                   static_cast<Parameters &&>(arguments)...,
                                   result.place().address);
      result.constructed(nullptr);
      return unrecurse::rvalue(*result);
    }
  };
};

} // namespace unrecurse

#endif // UNRECURSE_PART_CUH
