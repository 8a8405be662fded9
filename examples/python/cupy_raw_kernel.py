"""Checks and times a CUDA kernel that CuPy compiles. It writes into a guarded output."""

import cupy
import numpy as np
from numpy.typing import NDArray

import gpuharness as gh

SOURCE = r"""
extern "C" __global__ void diffuse(const float* u, float rate, float* next, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float left = u[i == 0 ? n - 1 : i - 1], right = u[i == n - 1 ? 0 : i + 1];
  next[i] = u[i] + rate * (left - 2 * u[i] + right);
}
"""
kernel = cupy.RawKernel(SOURCE, "diffuse")


def diffuse(u: cupy.ndarray, rate: float, result: cupy.ndarray) -> None:
    blocks = (u.size + 255) // 256
    kernel((blocks,), (256,), (u, np.float32(rate), result, np.int32(u.size)))


def reference(u: NDArray[np.float64], rate: float) -> NDArray[np.float64]:
    """One explicit step of the heat equation on a ring."""
    return u + rate * (np.roll(u, 1) - 2 * u + np.roll(u, -1))


def bench(n: int) -> gh.Report:
    return gh.bench(diffuse, gh.array((n,), "float32"), 0.25, gh.output(), reference=reference)


if __name__ == "__main__":
    print(bench(4_000_037))
