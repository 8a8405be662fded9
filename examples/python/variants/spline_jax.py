"""spline's two_body_grad_lapl in JAX: every pair of electrons, in one fused sum.

docs/spline.md has the formulas.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import NDArray

import gpuharness as gh

# Doubles are needed for wrapping the positions.
jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]
plugin = gh.Plugin("spline_jax")

Doubles = NDArray[np.float64]

# Turns four B-spline coefficients into those of 1, t and t^2 in the slope of their cubic.
SLOPE_BASIS = np.array([[-1, 0, 1, 0], [2, -4, 2, 0], [-1, 3, -3, 1]]) / 2


class System(NamedTuple):
    lattice: Doubles
    images: list[tuple[int, ...]]  # the periodic copies that can be in range, after rounding
    is_down: NDArray[np.int32]
    inverse_spacing: NDArray[np.float32]  # for the spin pairs uu, ud and dd
    slopes: NDArray[np.float32]  # (power of t, spin pair, interval), with zeros past the cutoff


def prepare_system(lattice: Doubles, spins: NDArray[np.int32], functors: Doubles) -> System:
    sizes, cutoffs = functors[:3, 0].astype(int), functors[:3, 1]
    spacings = cutoffs / (sizes + 1)
    slopes = np.zeros((3, 3, sizes.max() + 2), np.float32)
    for pair, (n, h) in enumerate(zip(sizes, spacings, strict=True)):
        cusp, p = functors[pair, 2], functors[pair, 3 : 3 + n]
        coefficients = np.r_[p[1] - 2 * h * cusp, p, 0, 0, 0]
        windows = np.lib.stride_tricks.sliding_window_view(coefficients, 4)
        slopes[:, pair, : n + 1] = SLOPE_BASIS @ windows.T / h
    reach = (cutoffs.max() * np.linalg.norm(np.linalg.inv(lattice), axis=0) + 0.5).astype(int)
    images = list(itertools.product(*(range(-n, n + 1) for n in reach)))
    is_down = np.repeat(np.arange(2, dtype=np.int32), spins)
    return System(lattice, images, is_down, (1 / spacings).astype(np.float32), slopes)


def pair_terms(d: list[Array], system: System) -> list[Array]:
    """The gradient and the Laplacian of u, for the (N, N) displacements d."""
    is_down = jnp.asarray(system.is_down)
    pair = is_down[:, None] + is_down
    r = jnp.sqrt(d[0] ** 2 + d[1] ** 2 + d[2] ** 2)
    inverse_spacing = jax.lax.select_n(pair, *(jnp.full_like(r, x) for x in system.inverse_spacing))
    intervals = system.slopes.shape[-1]
    position = jnp.minimum(r * inverse_spacing, intervals - 1)
    t = position - jnp.floor(position)
    row = pair * intervals + position.astype(jnp.int32)
    a, b, c = (jnp.ravel(table).at[row].get(mode="promise_in_bounds") for table in system.slopes)
    # An electron's own images are beyond the cutoff, so only r = 0 must be left out.
    slope_over_r = jnp.where(r > 0, (a + t * (b + t * c)) / r, 0)
    curvature = jnp.where(r > 0, (b + 2 * t * c) * inverse_spacing, 0)
    return [slope_over_r * x for x in d] + [curvature + 2 * slope_over_r]


def grad_lapl(electrons: Array, system: System) -> Array:
    """For one walker. Positions are wrapped in double, so that distant ones keep their digits."""
    reduced = (electrons.astype(jnp.float64)[:, :, None] * np.linalg.inv(system.lattice)).sum(1)
    wrapped = (reduced - jnp.round(reduced)).astype(jnp.float32).T
    apart = [x[:, None] - x for x in wrapped]
    apart = [x - jnp.round(x) for x in apart]

    def for_image(image: Array) -> Array:
        f = [x + shift for x, shift in zip(apart, image, strict=True)]
        d = [f[0] * a + f[1] * b + f[2] * c for a, b, c in system.lattice.T.tolist()]
        terms = pair_terms(d, system)
        # One reduction with four results keeps the (N, N) arrays out of memory.
        zeros = [jnp.float32(0)] * 4
        sums = jax.lax.reduce(terms, zeros, lambda x, y: jax.tree.map(jnp.add, x, y), [1])
        return jnp.stack(sums, -1)

    return -jnp.sum(jax.lax.map(for_image, jnp.float32(system.images)), 0)


def set_up(lattice: Array, spins: Array, functors: Array) -> dict[str, Callable[[Array], Array]]:
    if not lattice.any(axis=1).all():
        raise gh.Unsupported("it needs a cell that is periodic in all three directions")
    system = prepare_system(np.array(lattice), np.array(spins), np.array(functors))
    return {"for_all_walkers": jax.jit(jax.vmap(lambda walker: grad_lapl(walker, system)))}


@plugin.extend("spline/two_body_grad_lapl").variant(name="jax", set_up=set_up)
def launch(electrons: Array, for_all_walkers: Callable[[Array], Array]) -> Array:
    return for_all_walkers(electrons)
