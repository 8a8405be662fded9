"""Checks and times a jitted JAX function against a NumPy reference."""

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

import gpuharness as gh


@jax.jit
def rms_norm(x: jax.Array, weight: jax.Array) -> jax.Array:
    return x * jax.lax.rsqrt(jnp.mean(x * x, -1, keepdims=True) + 1e-6) * weight


def reference(x: NDArray[np.float64], weight: NDArray[np.float64]) -> NDArray[np.float64]:
    root_mean_square: NDArray[np.float64] = np.sqrt(np.mean(x**2, -1, keepdims=True) + 1e-6)
    return weight * x / root_mean_square


def bench(rows: int, columns: int) -> gh.Report:
    x, weight = gh.array((rows, columns), "float32"), gh.array((columns,), "float32")
    return gh.bench(rms_norm, x, weight, reference=reference)


if __name__ == "__main__":
    print(bench(4096, 1000))
