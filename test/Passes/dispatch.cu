// A virtual call becomes a test, a call that stays in the loop, and an ordinary
// call for the classes that were not seen.
// RUN: %unrecurse --strict --disable-pass=base-cases --print-ir %s -o %t.cu 2> %t.ir
// RUN: FileCheck %s < %t.ir

// With one target the call becomes direct.
// CHECK-LABEL: function Tree::size
// CHECK:       branch @IsTarget(::Tree, %object, &::Tree::size) -> [[STAY:Stay.[0-9]+]], [[LEAVE:Leave.[0-9]+]]
// CHECK:       [[STAY]]:
// CHECK-NEXT:    call(
// CHECK:       [[LEAVE]]:
// CHECK-NEXT:    %result = @DirectCallee(%object, &::Tree::size)()
struct Tree {
  Tree *left, *right;
  __device__ virtual int size() { return left ? left->size() * 3 - right->size() : 1; }
};

struct Term {
  __device__ virtual int value() = 0;
};

// CHECK-LABEL: function Negation::value
// CHECK:       branch @SelectTarget(0, 1, {{.*}}, &::Term::value)) -> [[STAY:Stay.[0-9]+]], Leave
// CHECK:       [[STAY]]:
// CHECK-NEXT:    call virtual #0 #1(
struct Negation : Term {
  Term *inner;
  __device__ int value() override { return -inner->value(); }
};

struct Half : Term {
  Term *inner;
  __device__ int value() override { return inner->value() / 2; }
};
