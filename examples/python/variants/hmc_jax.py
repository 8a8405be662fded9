"""hmc's gradient and trajectory in JAX: real transforms, and automatic differentiation.

docs/hmc.md has the model. Intensities are computed on the mask only.
"""

import math
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import DTypeLike

import gpuharness as gh

# Doubles are needed for the sums of H.
jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]
plugin = gh.Plugin("hmc_jax")

PRIOR_PRECISION = 0.001
RHO_MIN, RHO_MAX = 0.35, 2.0


class Point(NamedTuple):
    gamma: Array
    beta: Array
    sigma: Array
    rho: Array


class Model(NamedTuple):
    """All that follows from the constant inputs."""

    decay: Array  # d^1.9 / 100 on the grid
    voxels: Array  # the mask's flat indices in the grid
    voxel_volume: Array
    z: Array
    publication: Array
    foci_by_covariate: Array  # the sum of z over all foci
    foci_by_voxel: Array  # T on the mask


def extents(grid: str) -> list[int]:
    """In the order z, y, x."""
    return [int(n) for n in reversed(grid.split("x"))]


def set_up(
    grid: str, spacing: float, fields: int, mask: Array, z: Array, publication: Array, focus: Array
) -> dict[str, Model]:
    shape = extents(grid)
    steps = np.meshgrid(*(np.minimum(np.arange(n), n - np.arange(n)) for n in shape), indexing="ij")
    decay = (spacing * np.linalg.norm(steps, axis=0)) ** 1.9 / 100
    voxels = np.ravel_multi_index(np.nonzero(mask), shape)
    *position, study = np.asarray(focus).T
    z_of_foci = np.asarray(z, np.float64)[study]
    by_site = np.zeros((math.prod(shape), fields))
    np.add.at(by_site, np.ravel_multi_index(position[::-1], shape), z_of_foci[:, :fields])
    prepared = Model(
        jnp.asarray(decay, jnp.float32),
        jnp.asarray(voxels, jnp.int32),
        jnp.float32(spacing**3),
        jnp.array(z),
        jnp.array(publication),
        jnp.asarray(z_of_foci.sum(0), jnp.float32),
        jnp.asarray(by_site[voxels].T, jnp.float32),
    )
    return {"model": prepared}


def transform_depth(grid: str) -> int:
    """The correlation is transformed in float32, with four roundings for each radix-2 level."""
    return 4 * math.prod(extents(grid)).bit_length()


def log_posterior(at: Point, alpha: Array, model: Model, sum_type: DTypeLike) -> Array:
    fields, *grid = at.gamma.shape
    axes = (1, 2, 3)
    correlation = jnp.exp(-at.rho[:, None, None, None] * model.decay)
    eigenvalues = jnp.fft.rfftn(correlation, axes=axes).real
    roots = jnp.sqrt(jnp.maximum(eigenvalues, np.finfo(np.float32).tiny))
    u = jnp.fft.irfftn(roots * jnp.fft.rfftn(at.gamma, axes=axes), grid, axes=axes)
    on_mask = u.reshape(fields, -1).at[:, model.voxels]
    effects = at.sigma[:, None] * on_mask.get(indices_are_sorted=True, unique_indices=True)

    # Written as sums, the small products fuse with the exponential and do not round to TF32.
    base = (model.z * at.beta).sum(1)[:, None]
    exponent = sum((model.z[:, k, None] * effects[k] for k in range(fields)), base)
    weight = model.voxel_volume * alpha[model.publication]
    terms = (
        model.foci_by_covariate * at.beta,
        model.foci_by_voxel * effects,
        -weight * jnp.exp(exponent).sum(1, dtype=sum_type),
        -0.5 * at.gamma**2,
        -0.5 * PRIOR_PRECISION * jnp.concatenate([at.beta, at.sigma]) ** 2,
    )
    return jnp.stack([term.sum(dtype=sum_type) for term in terms]).sum()


@jax.jit
def gradient(at: Point, alpha: Array, model: Model) -> Point:
    slope: Point = jax.grad(log_posterior)(at, alpha, model, jnp.float32)
    return slope


def advance(start: Point, time: float, rate: Point) -> Point:
    return Point(*(x + time * dx for x, dx in zip(start, rate, strict=True)))


def reflect(at: Point, momentum: Point) -> tuple[Point, Point]:
    width = RHO_MAX - RHO_MIN
    bounces, inside = jnp.divmod(at.rho - RHO_MIN, width)
    reverses = bounces % 2 == 1
    folded = jnp.where(reverses, RHO_MAX - inside, RHO_MIN + inside)
    return (
        at._replace(rho=jnp.where(bounces == 0, at.rho, folded)),
        momentum._replace(rho=jnp.where(reverses, -momentum.rho, momentum.rho)),
    )


@jax.jit(static_argnames=("steps", "epsilon"))
def trajectory(
    at: Point, p: Point, alpha: Array, mass: Array, model: Model, steps: int, epsilon: float
) -> tuple[Point, Point, Array]:
    """Returns the end point, its momenta and the change of H, whose sums are in double."""
    covariates, fields = len(at.beta), len(at.rho)
    masses = Point(jnp.float32(1), *jnp.split(mass, [covariates, covariates + fields]))

    def kinetic(p: Point) -> Array:
        twice = [(x**2 / m).sum(dtype=jnp.float64) for x, m in zip(p, masses, strict=True)]
        return jnp.stack(twice).sum() / 2

    def drift(at: Point, p: Point) -> tuple[Point, Point]:
        velocity = Point(*(x / m for x, m in zip(p, masses, strict=True)))
        return reflect(advance(at, epsilon, velocity), p)

    def kick_and_drift(_: Array, phase: tuple[Point, Point]) -> tuple[Point, Point]:
        at, p = phase
        return drift(at, advance(p, epsilon, gradient(at, alpha, model)))

    value, slope = jax.value_and_grad(log_posterior)(at, alpha, model, jnp.float64)
    first_h = kinetic(p) - value
    phase = drift(at, advance(p, epsilon / 2, slope))
    at, p = jax.lax.fori_loop(1, steps, kick_and_drift, phase)
    value, slope = jax.value_and_grad(log_posterior)(at, alpha, model, jnp.float64)
    p = advance(p, epsilon / 2, slope)
    return at, p, (kinetic(p) - value - first_h)[None]


options: dict[str, Any] = {"name": "jax", "set_up": set_up, "depth": transform_depth}


@plugin.extend("hmc/gradient").variant(**options)
def launch_gradient(
    gamma: Array, beta: Array, sigma: Array, rho: Array, alpha: Array, model: Model
) -> Point:
    slope: Point = gradient(Point(gamma, beta, sigma, rho), alpha, model)
    return slope


@plugin.extend("hmc/trajectory").variant(**options)
def launch_trajectory(
    *,
    gamma: Array,
    beta: Array,
    sigma: Array,
    rho: Array,
    p_gamma: Array,
    p_beta: Array,
    p_sigma: Array,
    p_rho: Array,
    alpha: Array,
    mass: Array,
    model: Model,
    steps: int,
    epsilon: float,
) -> tuple[Array, ...]:
    start, momentum = Point(gamma, beta, sigma, rho), Point(p_gamma, p_beta, p_sigma, p_rho)
    end, end_momentum, delta_h = trajectory(start, momentum, alpha, mass, model, steps, epsilon)
    return *end, *end_momentum, delta_h
