// A destructor that deletes its children. The loop destroys members and bases in C++'s order.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// CHECK-LABEL: ~Tree() {
// CHECK:         unrecurse::destroy(ur_this->second);
// CHECK-NEXT:    unrecurse::destroy(ur_this->first);
// CHECK:         unrecurse::deallocate(ur_this);
struct Tagged {
  __device__ explicit Tagged(int tag) : tag(tag) {}
  int tag;

protected:
  __device__ ~Tagged() { trace('t', tag); }
};
struct Tree : Tagged {
  __device__ Tree(int n, Tree *left, const Tree *right)
      : Tagged(n), first(n), second(n + 10), left(left), right(right) {}
  __device__ ~Tree() {
    Noisy local(tag + 20);
    if (!left)
      return;
    delete left;
    trace('m', tag);
    delete right;
  }
  static __device__ void operator delete(void *memory, size_t bytes) {
    trace('f', bytes == sizeof(Tree));
    ::operator delete(memory);
  }
  Noisy first, second;
  Tree *left;
  const Tree *right;
};

// Virtual, with a base that owns the children and sees its own class.
struct Widget {
  __device__ explicit Widget(Widget *child) : child(child) {
    if (child)
      child->parent = this;
  }
  __device__ virtual int kind() const { return 1; }
  __device__ virtual ~Widget() {
    trace('w', kind() * 10 + (parent ? parent->kind() : 0));
    delete child;
  }
  Widget *child, *parent = nullptr;
};
struct Button : Widget {
  using Widget::Widget;
  __device__ int kind() const override { return 2; }
};
struct Frame : Widget {
  __device__ Frame(Widget *child, Widget *title) : Widget(child), title(title) {}
  __device__ int kind() const override { return 3; }
  __device__ ~Frame() override {
    delete title;
    trace('F', kind());
  }
  Widget *title;
};

// Through a counted pointer, whose other instantiations keep their body.
// CHECK:       struct Shape;
// CHECK-LABEL: template <class T> class Ref {
// CHECK:         if constexpr (unrecurse::Is<unrecurse::Types<T>, unrecurse::Types<::Shape>>::kValue) {
template <class T> class Ref {
public:
  __device__ Ref(T *object = nullptr) : object(object), count(object ? new int(1) : nullptr) {}
  __device__ Ref(const Ref &other) : object(other.object), count(other.count) {
    if (count)
      ++*count;
  }
  __device__ ~Ref() { release(); }

private:
  __device__ void release() {
    if (count && trace('c', --*count) == 0) {
      delete count;
      delete object;
    }
  }
  T *object;
  int *count;
};
struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() { trace('S', 0); }
};
struct Dot : Shape {
  __device__ int area() const override { return 0; }
  Noisy noisy{5};
};
// CHECK-LABEL: struct Pair : Shape {
// CHECK:         void ur_destroy() {
struct Pair : Shape {
  __device__ Pair(const Ref<Shape> &a, const Ref<Shape> &b) : parts{a, b} {}
  __device__ int area() const override { return 2; }

private:
  Ref<Noisy> label = nullptr;
  Ref<Shape> parts[2];
};

// An explicit call, in a class template.
template <class T> struct Cell {
  __device__ ~Cell() {
    if (next)
      next->~Cell();
  }
  T value;
  Cell *next;
};

// Its member may be a reference or a number.
template <class T> struct Owner {
  __device__ ~Owner() { delete next; }
  T value;
  Owner *next;
};

__device__ void test() {
  delete new Tree(1, new Tree(2, new Tree(3, nullptr, nullptr), nullptr),
                  new Tree(4, nullptr, nullptr));
  SHOW(0);
  {
    Frame top(new Button(new Frame(new Widget(nullptr), nullptr)), new Button(new Button(nullptr)));
  }
  SHOW(1);
  {
    Ref<Shape> shared(new Pair(new Dot, new Dot));
    Ref<Shape> top(new Pair(shared, new Pair(new Dot, shared)));
    Ref<Noisy> other(new Noisy(9));
  }
  SHOW(2);
  {
    Noisy borrowed(7);
    Owner<Noisy &> reference{borrowed, new Owner<Noisy &>{borrowed, nullptr}};
    Owner<int> number{1, new Owner<int>{2, nullptr}};
  }
  auto *last = new Cell<Noisy>{Noisy(2), nullptr};
  {
    Cell<Noisy> first{Noisy(1), last};
  }
  ::operator delete(last);
  SHOW(3);
}
