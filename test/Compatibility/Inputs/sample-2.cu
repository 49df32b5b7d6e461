// Rewritten from original-2.cu. Neither may change.
#include <unrecurse/stack.cuh>

#define TEST_THREADS 40
#include "harness.cuh"

struct Shape {
  __device__ virtual unsigned hit(unsigned x, int) const { return x * 3; }
};
struct List : Shape {
  UNRECURSE_OUT_OF_LINE __device__ unsigned hit(unsigned x, int n) const override {
    using ur_Machine = unrecurse::Machine<
        0x8d82cd2c, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/12,
        unrecurse::Local<unrecurse::Words<6>, /*kLocalBytes=*/216, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
        unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>>;
    using ur_hit = unrecurse::Part<ur_Machine, 0, unsigned int(const ::Shape *, unsigned int, int)>;
    struct ur_Body {
      static UNRECURSE_DEVICE_INLINE const void *virtualTarget() {
        return unrecurse::targetIn<::List>(&::Shape::hit);
      }
      static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
        const ::List *ur_this = {};
        const ::Shape *ur_base = {};
        unsigned x = {};
        int n = {};
        unsigned ur_result = {};
        int i = {};
        decltype(x * 31) ur_operand = {};
        decltype(n > 0 ? unrecurse::resultOf<unsigned>() : 1) ur_chosen = {};
        enum {
          ur_Enter = unrecurse::firstStepOf(0),
          ur_Resume1,
          ur_AfterCall,
          ur_Chosen,
          ur_For,
        } ur_step = decltype(ur_step)(ur_stack.nextStep);
        if (ur_step == ur_Enter) {
          ur_hit::readArguments(ur_stack, ur_base, x, n);
          ur_this = static_cast<const ::List *>(ur_base);
          i = 0;
          ur_step = ur_For;
        }
        if (ur_step == ur_Resume1) {
          ur_stack.readFrame(ur_step, n, ur_this, i, ur_operand);
          ur_stack.readResult(ur_result);
          ur_step = ur_AfterCall;
        }
        for (;;) {
          if (ur_step == ur_AfterCall) {
            ur_chosen = ur_result;
            ur_step = ur_Chosen;
          }
          if (ur_step == ur_Chosen) {
            x = ur_operand + ur_chosen;
            ++i;
            ur_step = ur_For;
          }
          if (ur_step == ur_For) {
            if (i < 2) {
              ur_operand = x * 31;
              if (n > 0) {
                const ::Shape *ur_object = ur_this->items[i];
                if (unrecurse::findsPart<0, 1>(ur_stack, unrecurse::targetOf(ur_object, &::Shape::hit))) {
                  ur_hit::callTarget(ur_stack, ur_object, x + i, n - 1);
                  ur_stack.pushFrame(ur_Resume1, n, ur_this, i, ur_operand);
                  return;
                } else {
                  ur_result = ur_object->hit(x + i, n - 1);
                  ur_step = ur_AfterCall;
                }
              } else {
                ur_chosen = 1;
                ur_step = ur_Chosen;
              }
            } else {
              ur_result = x;
              return ur_hit::finishCall(ur_stack, ur_result);
            }
          }
        }
      }
    };
    (void)sizeof(ur_hit::Entry<ur_Body>);
    // The outermost call, which enters the loop only if it nests.
    for (int i = 0; i < 2; ++i)
      x = x * 31 + (n > 0 ? ur_hit::redirect<unrecurse::Apart<>, 0>(unrecurse::arrow(items[i]), &::Shape::hit, "Shape::hit")(x + i, n - 1) : 1);
    return x;
  }
  const Shape *items[2];
};
struct Moved : Shape {
  UNRECURSE_OUT_OF_LINE __device__ unsigned hit(unsigned x, int n) const override {
    using ur_Machine = unrecurse::Machine<
        0x8d82cd2c, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/12,
        unrecurse::Local<unrecurse::Words<6>, /*kLocalBytes=*/216, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
        unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>>;
    using ur_hit = unrecurse::Part<ur_Machine, 0, unsigned int(const ::Shape *, unsigned int, int)>;
    using ur_hit2 = unrecurse::Part<ur_Machine, 1, unsigned int(const ::Shape *, unsigned int, int)>;
    struct ur_Body {
      static UNRECURSE_DEVICE_INLINE const void *virtualTarget() {
        return unrecurse::targetIn<::Moved>(&::Shape::hit);
      }
      static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
        const ::Moved *ur_this = {};
        const ::Shape *ur_base = {};
        unsigned x = {};
        int n = {};
        unsigned ur_result = {};
        enum {
          ur_Enter = unrecurse::firstStepOf(1),
          ur_Resume1,
          ur_AfterCall,
        } ur_step = decltype(ur_step)(ur_stack.nextStep);
        if (ur_step == ur_Enter) {
          ur_hit2::readArguments(ur_stack, ur_base, x, n);
          ur_this = static_cast<const ::Moved *>(ur_base);
          const ::Shape *ur_object = ur_this->inner;
          if (unrecurse::findsPart<0, 1>(ur_stack, unrecurse::targetOf(ur_object, &::Shape::hit))) {
            ur_hit::callTarget(ur_stack, ur_object, x + 7, n);
            ur_stack.pushFrame(ur_Resume1, x);
            return;
          } else {
            ur_result = ur_object->hit(x + 7, n);
            ur_step = ur_AfterCall;
          }
        }
        if (ur_step == ur_Resume1) {
          ur_stack.readFrame(ur_step, x);
          ur_stack.readResult(ur_result);
          ur_step = ur_AfterCall;
        }
        for (;;) {
          if (ur_step == ur_AfterCall) {
            ur_result = ur_result / 2 + x;
            return ur_hit2::finishCall(ur_stack, ur_result);
          }
        }
      }
    };
    (void)sizeof(ur_hit2::Entry<ur_Body>);
    // The outermost call, which enters the loop only if it nests.
    return ur_hit::redirect<unrecurse::Apart<>, 0, 1>(unrecurse::arrow(inner), &::Shape::hit, "Shape::hit")(x + 7, n) / 2 + x;
  }
  const Shape *inner;
};

static __device__ unsigned g(unsigned x, int n);
static __device__ unsigned a(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x0ffc0c69, /*kParts=*/7, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/224, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>, unrecurse::ThisFile>;
  using ur_a = unrecurse::Part<ur_Machine, 0, unsigned int(unsigned int, int)>;
  using ur_g = unrecurse::Part<ur_Machine, 6, unsigned int(unsigned int, int)>;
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
        ur_a::readArguments(ur_stack, x, n);
        if (n <= 0) {
          ur_result = x;
          return ur_a::finishCall(ur_stack, ur_result);
        } else {
          false ? (void)g(x * 5, n - 1) : void(); // Keeps the function in use.
          ur_g::callPart(ur_stack, x * 5, n - 1);
          ur_stack.pushFrame(ur_Resume1, x);
          return;
        }
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, x);
        ur_stack.readResult(ur_result);
        ur_result = ur_result / 2 + x;
        return ur_a::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_a::template Entry<ur_Body, unrecurse::Apart<>>::runMachine("a", x, n);
}
static __device__ unsigned b(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x0ffc0c69, /*kParts=*/7, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/224, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>, unrecurse::ThisFile>;
  using ur_a = unrecurse::Part<ur_Machine, 0, unsigned int(unsigned int, int)>;
  using ur_b = unrecurse::Part<ur_Machine, 1, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      {
        ur_b::readArguments(ur_stack, x, n);
        false ? (void)a(x + 1, n) : void(); // Keeps the function in use.
        ur_a::callPart(ur_stack, x + 1, n);
        return;
      }
    }
  };
  return ur_b::template Entry<ur_Body, unrecurse::Apart<>>::runMachine("b", x, n);
}
static __device__ unsigned c(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x0ffc0c69, /*kParts=*/7, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/224, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>, unrecurse::ThisFile>;
  using ur_b = unrecurse::Part<ur_Machine, 1, unsigned int(unsigned int, int)>;
  using ur_c = unrecurse::Part<ur_Machine, 2, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      unsigned ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(2),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_c::readArguments(ur_stack, x, n);
        false ? (void)b(x + 2, n) : void(); // Keeps the function in use.
        ur_b::callPart(ur_stack, x + 2, n);
        ur_stack.pushFrame(ur_Resume1, x);
        return;
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readFrame(ur_step, x);
        ur_stack.readResult(ur_result);
        ur_result = ur_result ^ x;
        return ur_c::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_c::template Entry<ur_Body, unrecurse::Apart<>>::runMachine("c", x, n);
}
static __device__ unsigned d(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x0ffc0c69, /*kParts=*/7, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/224, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>, unrecurse::ThisFile>;
  using ur_c = unrecurse::Part<ur_Machine, 2, unsigned int(unsigned int, int)>;
  using ur_d = unrecurse::Part<ur_Machine, 3, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      {
        ur_d::readArguments(ur_stack, x, n);
        false ? (void)c(x + 3, n) : void(); // Keeps the function in use.
        ur_c::callPart(ur_stack, x + 3, n);
        return;
      }
    }
  };
  return ur_d::template Entry<ur_Body, unrecurse::Apart<>>::runMachine("d", x, n);
}
static __device__ unsigned e(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x0ffc0c69, /*kParts=*/7, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/224, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>, unrecurse::ThisFile>;
  using ur_d = unrecurse::Part<ur_Machine, 3, unsigned int(unsigned int, int)>;
  using ur_e = unrecurse::Part<ur_Machine, 4, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      {
        ur_e::readArguments(ur_stack, x, n);
        false ? (void)d(x + 4, n) : void(); // Keeps the function in use.
        ur_d::callPart(ur_stack, x + 4, n);
        return;
      }
    }
  };
  return ur_e::template Entry<ur_Body, unrecurse::Apart<>>::runMachine("e", x, n);
}
static __device__ unsigned f(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x0ffc0c69, /*kParts=*/7, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/224, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>, unrecurse::ThisFile>;
  using ur_e = unrecurse::Part<ur_Machine, 4, unsigned int(unsigned int, int)>;
  using ur_f = unrecurse::Part<ur_Machine, 5, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      unsigned ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(5),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_f::readArguments(ur_stack, x, n);
        false ? (void)e(x + 5, n) : void(); // Keeps the function in use.
        ur_e::callPart(ur_stack, x + 5, n);
        ur_stack.pushFrame(ur_Resume1);
        return;
      }
      if (ur_step == ur_Resume1) {
        ur_stack.readResult(ur_result);
        ur_result = ur_result * 3;
        return ur_f::finishCall(ur_stack, ur_result);
      }
    }
  };
  return ur_f::template Entry<ur_Body, unrecurse::Apart<>>::runMachine("f", x, n);
}
static __device__ unsigned g(unsigned x, int n) {
  using ur_Machine = unrecurse::Machine<
      0x0ffc0c69, /*kParts=*/7, /*kIsSplit=*/false, /*kIoWords=*/8,
      unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/224, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
      unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>, unrecurse::ThisFile>;
  using ur_f = unrecurse::Part<ur_Machine, 5, unsigned int(unsigned int, int)>;
  using ur_g = unrecurse::Part<ur_Machine, 6, unsigned int(unsigned int, int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
      unsigned x = {};
      int n = {};
      {
        ur_g::readArguments(ur_stack, x, n);
        false ? (void)f(x + 6, n) : void(); // Keeps the function in use.
        ur_f::callPart(ur_stack, x + 6, n);
        return;
      }
    }
  };
  return ur_g::template Entry<ur_Body, unrecurse::Apart<>>::runMachine("g", x, n);
}

__device__ void test() {
  Shape leaf;
  List list;
  Moved moved;
  list.items[0] = &leaf;
  list.items[1] = &moved;
  moved.inner = &list;
  unsigned thread = threadIdx.x;
  printf("%u %u %u\n", thread, list.hit(thread, thread), d(thread, 3 * thread));
}
