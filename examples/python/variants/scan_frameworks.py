"""scan's inclusive sum in PyTorch and in JAX, neither of which has an exclusive one."""

import jax
import jax.numpy as jnp
import torch

import gpuharness as gh

# The types i64 and f64 need this.
jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]
plugin = gh.Plugin("scan_frameworks")
scan = plugin.extend("scan/inclusive_sum")


def depth(n: int) -> int:
    """PyTorch calls CUB, whose tiles form a serial chain. JAX's tree is no deeper."""
    return min(n + 1, 128 + n // 1024)


@scan.variant(name="torch", framework="torch", depth=depth)
def in_torch(input: torch.Tensor, output: torch.Tensor, init: float) -> None:
    torch.cumsum(input, 0, dtype=input.dtype, out=output)
    if init:
        output += init


@scan.variant(name="jax", framework="jax", depth=depth)
@jax.jit(static_argnames="init")
def in_jax(input: jax.Array, init: float) -> jax.Array:
    sums = jnp.cumsum(input, dtype=input.dtype)
    return sums + init if init else sums
