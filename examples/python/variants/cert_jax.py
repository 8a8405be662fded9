"""cert's check_cert in JAX: the exact maximum of the cubic of every vertex-face pair.

docs/cert.md has the predicate and its tolerance.
"""

import jax
import jax.numpy as jnp
from jax import Array

import gpuharness as gh

plugin = gh.Plugin("cert_jax")

Motion = tuple[Array, Array, Array, Array, Array, Array]


def rotate(matrix: Array, vectors: Array) -> Array:
    """Written as a sum, the product does not round to TF32."""
    return (matrix[:, :, None] * vectors).sum(1)


def maximum_from_0_to_1(c0: Array, c1: Array, c2: Array, c3: Array) -> Array:
    """A zero coefficient makes a turning point infinite or NaN, which the range test rejects."""
    q = -(c2 + jnp.copysign(jnp.sqrt(c2 * c2 - 3 * c1 * c3), c2))
    top = jnp.maximum(c0, c0 + c1 + c2 + c3)
    for s in (q / (3 * c3), c1 / q):
        top = jnp.where((s > 0) & (s < 1), jnp.maximum(top, c0 + s * (c1 + s * (c2 + s * c3))), top)
    return top


def is_safe(vertices: Array, faces: Array, motion: Motion) -> Array:
    r0, rv, t0, dt, gamma, dilate = motion
    ux, uy, uz = rotate(rv, vertices)[:, :, None]
    nx, ny, nz = rotate(rv, rotate(r0, faces[:3]))
    along = nx * ux - faces[3] - dilate
    b, c = ny * uy + nz * uz, nz * uy - ny * uz
    k = nx * dt[0] + ny * dt[1] + nz * dt[2]
    top = maximum_from_0_to_1(along + b, k + 2 * gamma * c, gamma**2 * (along - b), gamma**2 * k)

    radius = jnp.linalg.norm(vertices, axis=0).max()
    size = radius + jnp.linalg.norm(dt) + jnp.abs(faces[3]).max() + jnp.abs(dilate)
    tolerance = 64 * 2.0**-24 * (1 + gamma**2) * size
    is_finite = jnp.isfinite(tolerance + r0.sum() + rv.sum() + t0.sum())
    return jnp.logical_and(is_finite, top.max() < -tolerance).astype(jnp.int32)


check_cert = jax.jit(jax.vmap(is_safe, in_axes=(None, None, -1)))


def set_up(
    bodies: int, polytopes: int, first_vertex: int, first_face: int, padding: int
) -> dict[str, object]:
    if bodies > 1 or polytopes > 1 or first_vertex or first_face or padding:
        raise gh.Unsupported("it needs one body and one polytope, without unused entries")
    return {}


@plugin.extend("cert/check_cert").variant(name="jax", set_up=set_up)
def launch(
    vertices: Array,
    faces: Array,
    r0: Array,
    rv: Array,
    t0: Array,
    dt: Array,
    gamma: Array,
    dilate: Array,
) -> Array:
    safe: Array = check_cert(vertices, faces, (r0, rv, t0, dt, gamma, dilate))
    return safe
