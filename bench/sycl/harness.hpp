// Runs one function for each work-item on the device, where it is a loop, and
// on the host, where it recurses. Prints both times, and fails unless every
// result is the same.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kItems = 1 << 16;

inline uint32_t mix(uint32_t x) {
  x ^= x >> 16;
  x *= 0x7feb352d;
  x ^= x >> 15;
  x *= 0x846ca68b;
  return x ^ (x >> 16);
}

// Uniform in [0, 1).
inline float unit(uint32_t x) { return (mix(x) >> 8) / 16777216.f; }

inline sycl::queue &queue() {
  static sycl::queue only;
  return only;
}

template <class T> T *share(const std::vector<T> &values) {
  T *shared = sycl::malloc_shared<T>(values.size(), queue());
  std::copy(values.begin(), values.end(), shared);
  return shared;
}

template <class Work> double milliseconds(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(
             std::chrono::steady_clock::now() - start)
      .count();
}

template <class Function> int compare(int count, Function function) {
  std::vector<decltype(function(0))> expected(count);
  auto *out = share(expected);
  auto launch = [&] {
    queue()
        .parallel_for(count,
                      [=](sycl::id<1> item) { out[item] = function(item); })
        .wait();
  };
  launch(); // The first launch compiles the kernel.
  double onDevice = milliseconds(launch);
  double onHost = milliseconds([&] {
    for (int item = 0; item < count; item++)
      expected[item] = function(item);
  });
  int same = 0;
  for (int item = 0; item < count; item++)
    same += out[item] == expected[item];
  printf("%d of %d agree; %.1f ms on the device, %.1f ms on one host thread\n",
         same, count, onDevice, onHost);
  return same != count;
}
