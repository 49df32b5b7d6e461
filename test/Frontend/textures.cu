// Textures and surfaces parse, and their accesses stay in the loop.
// RUN: %unrecurse --strict %nvcc -G -ptx %s -o %t.ptx 2>&1 | count 0
// RUN: %python %support/ptx_calls.py %t.ptx
// RUN: FileCheck %s < %t.ptx
// CHECK-DAG: tex.2d
// CHECK-DAG: sust.b.2d

__device__ float walk(cudaTextureObject_t in, cudaSurfaceObject_t out, int n) {
  if (n == 0)
    return tex1Dfetch<uchar4>(in, 0).x + surf2Dread<float>(out, 0, 0);
  float4 texel = tex2D<float4>(in, n, 0.5f);
  surf2Dwrite(texel.x, out, 4 * n, 0);
  return walk(in, out, n - 1) * texel.y + tex2DLod<float>(in, 1, 2, n);
}

__global__ void kernel(cudaTextureObject_t in, cudaSurfaceObject_t out, float *sum) {
  *sum = walk(in, out, threadIdx.x);
}
