// Rewritten from original-3.cu. Neither may change.
#include <unrecurse/stack.cuh>

#define TEST_THREADS 40
#include "harness.cuh"

#define PING(other) n <= 0 ? x : other(x * 5 + 1, n - 1) / 2 + x
#define PONG(other) other(x ^ n, n) * 3 - n

__device__ unsigned sharedPong(unsigned x, int n);
// unrecurse: stack=shared shared-bytes=48
__device__ unsigned sharedPing(unsigned x, int n) {
  using ur_Area = unrecurse::Area<0x2f9218e0, /*kBytes=*/3072, /*kCellWords=*/2>;
  using ur_Machine = unrecurse::Machine<
      0xf9af1805, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Shared<unrecurse::Words<2>, ur_Area, /*kLocalBytes=*/928>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0>>;
  using ur_sharedPing = unrecurse::Part<ur_Machine, 0, unsigned int(unsigned int, int)>;
  using ur_sharedPong = unrecurse::Part<ur_Machine, 1, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      unsigned ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(0),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_sharedPing::readArguments(ur_stack, x, n);
        if (n <= 0) {
          ur_result = x;
          return ur_sharedPing::finishCall(ur_stack, ur_result);
        } else {
          ur_sharedPong::callPart(ur_stack, x * 5 + 1, n - 1);
          ur_stack.pushFrame(ur_Resume1, x);
          return;
        }
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, x);
        ur_stack.readResult(ur_result);
        ur_result = ur_result / 2 + x;
        return ur_sharedPing::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_sharedPing::template Entry<ur_Body>::runMachine("sharedPing", x, n);
}
__device__ unsigned sharedPong(unsigned x, int n) {
  using ur_Area = unrecurse::Area<0x2f9218e0, /*kBytes=*/3072, /*kCellWords=*/2>;
  using ur_Machine = unrecurse::Machine<
      0xf9af1805, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Shared<unrecurse::Words<2>, ur_Area, /*kLocalBytes=*/928>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0>>;
  using ur_sharedPing = unrecurse::Part<ur_Machine, 0, unsigned int(unsigned int, int)>;
  using ur_sharedPong = unrecurse::Part<ur_Machine, 1, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      unsigned ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(1),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_sharedPong::readArguments(ur_stack, x, n);
        ur_sharedPing::callPart(ur_stack, x ^ n, n);
        ur_stack.pushFrame(ur_Resume1, n);
        return;
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, n);
        ur_stack.readResult(ur_result);
        ur_result = ur_result * 3 - n;
        return ur_sharedPong::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_sharedPong::template Entry<ur_Body>::runMachine("sharedPong", x, n);
}

__device__ unsigned globalPong(unsigned x, int n);
// unrecurse: stack=global
__device__ unsigned globalPing(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0xabf140f9, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Global<unrecurse::Words<2>>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0>>;
  using ur_globalPing = unrecurse::Part<ur_Machine, 0, unsigned int(unsigned int, int)>;
  using ur_globalPong = unrecurse::Part<ur_Machine, 1, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      unsigned ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(0),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_globalPing::readArguments(ur_stack, x, n);
        if (n <= 0) {
          ur_result = x;
          return ur_globalPing::finishCall(ur_stack, ur_result);
        } else {
          ur_globalPong::callPart(ur_stack, x * 5 + 1, n - 1);
          ur_stack.pushFrame(ur_Resume1, x);
          return;
        }
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, x);
        ur_stack.readResult(ur_result);
        ur_result = ur_result / 2 + x;
        return ur_globalPing::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_globalPing::template Entry<ur_Body>::runMachine("globalPing", x, n);
}
__device__ unsigned globalPong(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0xabf140f9, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Global<unrecurse::Words<2>>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0>>;
  using ur_globalPing = unrecurse::Part<ur_Machine, 0, unsigned int(unsigned int, int)>;
  using ur_globalPong = unrecurse::Part<ur_Machine, 1, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      unsigned ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(1),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_globalPong::readArguments(ur_stack, x, n);
        ur_globalPing::callPart(ur_stack, x ^ n, n);
        ur_stack.pushFrame(ur_Resume1, n);
        return;
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, n);
        ur_stack.readResult(ur_result);
        ur_result = ur_result * 3 - n;
        return ur_globalPong::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_globalPong::template Entry<ur_Body>::runMachine("globalPong", x, n);
}

template <int kStep, class T> __device__ T warpPong(T x, int n);
// unrecurse: stack=warp max-depth=400
template <int kStep, class T> __device__ T warpPing(T x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x56cc36c8, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Warp<unrecurse::Words<2>, /*kLocalBytes=*/928, /*kMaxDepth=*/400>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/400>, unrecurse::Value<decltype(kStep), kStep>, T>;
  using ur_warpPing = unrecurse::Part<ur_Machine, 0, T(T, int)>;
  using ur_warpPong = unrecurse::Part<ur_Machine, 1, T(T, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      T x = {};
      int n = {};
      T ur_result = {};
      static_assert(unrecurse::IsScalar<T>::kValue,
                    "rewrite the original again for this instantiation");
      enum {
        ur_Enter = unrecurse::firstStepOf(0),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_warpPing::readArguments(ur_stack, x, n);
        if (n <= 0) {
          ur_result = x;
          return ur_warpPing::finishCall(ur_stack, ur_result);
        } else {
          false ? (void)warpPong<kStep>(x + kStep, n - 1) : void(); // Keeps the function in use.
          ur_warpPong::callPart(ur_stack, x + kStep, n - 1);
          ur_stack.pushFrame(ur_Resume1, x);
          return;
        }
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, x);
        ur_stack.readResult(ur_result);
        ur_result = unrecurse::rvalue(ur_result) / 2 + x;
        return ur_warpPing::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_warpPing::template Entry<ur_Body>::runMachine("warpPing", x, n);
}
template <int kStep, class T> __device__ T warpPong(T x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x56cc36c8, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Warp<unrecurse::Words<2>, /*kLocalBytes=*/928, /*kMaxDepth=*/400>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/400>, unrecurse::Value<decltype(kStep), kStep>, T>;
  using ur_warpPing = unrecurse::Part<ur_Machine, 0, T(T, int)>;
  using ur_warpPong = unrecurse::Part<ur_Machine, 1, T(T, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      T x = {};
      int n = {};
      T ur_result = {};
      static_assert(unrecurse::IsScalar<T>::kValue,
                    "rewrite the original again for this instantiation");
      enum {
        ur_Enter = unrecurse::firstStepOf(1),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_warpPong::readArguments(ur_stack, x, n);
        false ? (void)warpPing<kStep>(x ^ n, n) : void(); // Keeps the function in use.
        ur_warpPing::callPart(ur_stack, x ^ n, n);
        ur_stack.pushFrame(ur_Resume1, n);
        return;
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, n);
        ur_stack.readResult(ur_result);
        ur_result = unrecurse::rvalue(ur_result) * 3 - n;
        return ur_warpPong::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_warpPong::template Entry<ur_Body>::runMachine("warpPong", x, n);
}

// A result that is built in place, a pinned variable, and a conditional.
struct Total {
  __device__ explicit Total(unsigned value) : value(value) {}
  __device__ Total(const Total &other) : value(other.value) {}
  unsigned value;
};
__device__ Total gather(const unsigned *above, int n);
__device__ Total split(const unsigned *above, int n, bool) {
  using ur_Machine = unrecurse::Machine<
      0xd22ec06d, /*kParts=*/2, /*kIsSplit=*/true, /*kIoWords=*/16,
      unrecurse::Warp<unrecurse::Words<5>, /*kLocalBytes=*/580>,
      unrecurse::Pinned<unrecurse::Bytes<12, 4>, /*kLocalBytes=*/348>, unrecurse::ThisFile>;
  using ur_split = unrecurse::Part<ur_Machine, 0, unrecurse::Built<::Total>(const unsigned int *, int, bool)>;
  using ur_gather = unrecurse::Part<ur_Machine, 1, unrecurse::Built<::Total>(const unsigned int *, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      const unsigned *above = {};
      int n = {};
      unrecurse::Var<bool> ur_unnamed;
      void *ur_out = {};
      unrecurse::ResultOf<auto(unrecurse::Referent<unsigned> &own) -> decltype(n <= 0 ? own : unrecurse::resultOf<::Total>().value / 2 + own)> ur_chosen = {};
      using ur_temporary_type = decltype(unrecurse::resultOf<::Total>());
      struct ur_Pins {
        unrecurse::Slot<unsigned> ur_own;
        unrecurse::Slot<ur_temporary_type> ur_temporary;
      };
      unrecurse::Pins<ur_Pins, ur_Machine> ur_pins(ur_stack);
      enum {
        ur_Enter = unrecurse::firstStepOf(0),
        ur_Resume1,
        ur_AfterCall,
        ur_Chosen,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_split::readArguments(ur_stack, above, n, ur_unnamed, ur_out);
        ur_pins.startRecord();
        ur_pins->ur_own.initialize(*above * 7 + n);
        UNRECURSE_MAYBE_UNUSED auto &own = *ur_pins->ur_own;
        #ifdef NEVER
        own++;
#endif
        if (n <= 0) {
          ur_chosen = own;
          ur_step = ur_Chosen;
        } else {
          if (unrecurse::hasPart<1>(ur_stack)) {
            ur_gather::callPart(ur_stack, &own, n - 1, ur_pins->ur_temporary.place().address);
            ur_stack.pushFrame(ur_Resume1, ur_out);
            ur_pins.pushRecord();
            return;
          } else {
            ::new (ur_pins->ur_temporary.place()) ur_temporary_type(gather(&own, n - 1));
            ur_step = ur_AfterCall;
          }
        }
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, ur_out);
        ur_pins.popRecord();
        ur_step = ur_AfterCall;
      }
      for (;;) {
        if (ur_step == ur_AfterCall) {
          ur_pins->ur_temporary.constructed(nullptr);
          auto &own = *ur_pins->ur_own;
          ur_chosen = unrecurse::rvalue(*ur_pins->ur_temporary).value / 2 + own;
          ur_step = ur_Chosen;
        }
        if (ur_step == ur_Chosen) {
          ::new (unrecurse::Place{ur_out}) Total((Total(unrecurse::rvalue(ur_chosen))));
          ur_pins->ur_temporary.endLifetime();
          return ur_split::finishCall(ur_stack);
        }
      }
    }
  };
  return ur_split::template Entry<ur_Body>::runMachine("split", above, n, unrecurse::unnamed<bool>(), nullptr);
}
__device__ Total gather(const unsigned *above, int n) {
  using ur_Machine = unrecurse::Machine<
      0xd22ec06d, /*kParts=*/2, /*kIsSplit=*/true, /*kIoWords=*/16,
      unrecurse::Warp<unrecurse::Words<5>, /*kLocalBytes=*/580>,
      unrecurse::Pinned<unrecurse::Bytes<12, 4>, /*kLocalBytes=*/348>, unrecurse::ThisFile>;
  using ur_split = unrecurse::Part<ur_Machine, 0, unrecurse::Built<::Total>(const unsigned int *, int, bool)>;
  using ur_gather = unrecurse::Part<ur_Machine, 1, unrecurse::Built<::Total>(const unsigned int *, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      const unsigned *above = {};
      int n = {};
      void *ur_out = {};
      using ur_temporary_type = decltype(unrecurse::resultOf<::Total>());
      struct ur_Pins {
        unrecurse::Slot<ur_temporary_type> ur_temporary;
      };
      unrecurse::Pins<ur_Pins, ur_Machine> ur_pins(ur_stack);
      enum {
        ur_Enter = unrecurse::firstStepOf(1),
        ur_Resume1,
        ur_AfterCall,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_gather::readArguments(ur_stack, above, n, ur_out);
        ur_pins.startRecord();
        if (unrecurse::hasPart<0>(ur_stack)) {
          ur_split::callPart(ur_stack, above, n, true, ur_pins->ur_temporary.place().address);
          ur_stack.pushFrame(ur_Resume1, above, ur_out);
          ur_pins.pushRecord();
          return;
        } else {
          ::new (ur_pins->ur_temporary.place()) ur_temporary_type(split(above, n, true));
          ur_step = ur_AfterCall;
        }
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, above, ur_out);
        ur_pins.popRecord();
        ur_step = ur_AfterCall;
      }
      for (;;) {
        if (ur_step == ur_AfterCall) {
          ur_pins->ur_temporary.constructed(nullptr);
          ::new (unrecurse::Place{ur_out}) Total((Total(unrecurse::rvalue(*ur_pins->ur_temporary).value ^ *above)));
          ur_pins->ur_temporary.endLifetime();
          return ur_gather::finishCall(ur_stack);
        }
      }
    }
  };
  return ur_gather::template Entry<ur_Body>::runMachine("gather", above, n, nullptr);
}

#ifdef LATER
__device__ unsigned later(unsigned x, int n);
#endif

__device__ void test() {
  unsigned thread = threadIdx.x;
  int depth = thread % 16 == 0 ? 150 : thread % 9;
  unsigned own = sharedPing(thread, depth) + globalPong(thread, depth);
#ifdef LATER
  own += later(thread, depth % 7);
#endif
  printf("%u: %u %u %u\n", thread, own, warpPing<3>(thread, depth), gather(&thread, depth).value);
}
