// Evaluates trees of textures through a tagged handle and a generic lambda.
#include "harness.cuh"
#include <cstring>

struct Flat;
struct Stripes;
struct Scaled;
struct Blend;

struct Texture {
  template <class F> __device__ decltype(auto) dispatch(F &&f) const {
    switch (tag) {
    case 0:
      return f(static_cast<const Flat *>(object));
    case 1:
      return f(static_cast<const Stripes *>(object));
    case 2:
      return f(static_cast<const Scaled *>(object));
    default:
      return f(static_cast<const Blend *>(object));
    }
  }
  __device__ float evaluate(float2 at) const;

  const void *object;
  int tag;
};

struct Flat {
  __device__ float evaluate(float2) const { return value; }
  float value;
};
struct Stripes {
  __device__ float evaluate(float2 at) const {
    return at.x * frequency - floorf(at.x * frequency);
  }
  float frequency;
};
struct Scaled {
  __device__ float evaluate(float2 at) const {
    return inner.evaluate(at) * scale.evaluate(at);
  }
  Texture inner, scale;
};
struct Blend {
  __device__ float evaluate(float2 at) const {
    float share = amount.evaluate(at);
    return (1 - share) * first.evaluate(at) + share * second.evaluate(at);
  }
  Texture first, second, amount;
};

__device__ float Texture::evaluate(float2 at) const {
  return dispatch([&](auto texture) { return texture->evaluate(at); });
}

constexpr int kMaterials = 512;

__global__ void kernel(const Texture *materials, float *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  float2 at = {unit(thread), unit(~thread)};
  out[thread] = materials[mix(thread) % kMaterials].evaluate(at);
}

// Gives the address that it will have on the device.
template <class T>
const void *append(const T &texture, std::vector<char> &bytes, char *device) {
  size_t at = (bytes.size() + 7) / 8 * 8;
  bytes.resize(at + sizeof texture);
  memcpy(&bytes[at], &texture, sizeof texture);
  return device + at;
}

Texture grow(int height, uint32_t seed, std::vector<char> &bytes,
             char *device) {
  seed = mix(seed);
  auto child = [&](int n) { return grow(height - 1, seed + n, bytes, device); };
  switch (height == 0 || seed % 8 == 0 ? seed / 8 % 2 : 2 + seed / 8 % 2) {
  case 0:
    return {append(Flat{unit(seed)}, bytes, device), 0};
  case 1:
    return {append(Stripes{1 + 9 * unit(seed)}, bytes, device), 1};
  case 2:
    return {append(Scaled{child(1), child(2)}, bytes, device), 2};
  default:
    return {append(Blend{child(1), child(2), child(3)}, bytes, device), 3};
  }
}

int main() {
  char *device;
  check(cudaMalloc(&device, 16 << 20));
  std::vector<char> bytes;
  std::vector<Texture> tops;
  for (int i = 0; i < kMaterials; i++)
    tops.push_back(grow(4, i, bytes, device));
  check(cudaMemcpy(device, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  Texture *materials = upload(tops);
  return measure<float>(kThreads, [=](float *out) {
    kernel<<<kThreads / kBlock, kBlock>>>(materials, out);
  });
}
