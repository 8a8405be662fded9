"""Matrix products, convolutions and other sums of products.

The sizes that the bound of a sum needs are themselves products: of the operands' absolute values,
of their squares, and so on. So the library that makes the values also makes the bounds.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .blocks import blockwise
from .error import EXACT, Error
from .formats import FORMATS, Array, Format, is_whole
from .number import Precision, Tracked, constant, precision_of, settled, source_of
from .reductions import survey
from .sum_bound import Accumulator, Correlation, Sizes, finished, of_additions, on_tensor_cores

Contraction = Callable[[Array, Array], Array]  # each result is a sum of products a[i] * b[j]
PREFIXES = 8  # at which the partial sums of a matrix product are measured


@dataclass(frozen=True)
class Terms:
    """What is known of the products in each sum, besides their absolute values and squares."""

    total: Array
    count: Any
    largest_prefix: Any = None  # if it is not known, the terms are taken to be in a random order
    repeats: Any = 0
    absorbed: Any = None
    equal_neighbours: Any = 0
    bias_of_squares: Any = 0


def tensor_core_format(source: Format | None) -> Format | None:
    """Products of 16-bit and 8-bit data may run on tensor cores without a declaration."""
    declared = precision_of(source).declared.tensor_cores
    chosen = FORMATS[declared] if declared else source
    return chosen if chosen and chosen.step else None


def _finite_size(x: Tracked) -> Array:
    size = np.abs(x.value)
    return size if np.isfinite(size.max(initial=0)) else np.where(np.isfinite(size), size, 0)


def _inherited(contract: Contraction, a: Tracked, b: Tracked) -> Error:
    if a.error is EXACT and b.error is EXACT:
        return EXACT
    size_a, size_b = _finite_size(a), _finite_size(b)
    error = a.error.map(lambda x: contract(x, size_b)) + b.error.map(lambda x: contract(size_a, x))
    if a.error is EXACT or b.error is EXACT:
        return error
    likely = contract(a.error.statistical(), b.error.statistical())
    return error + Error(contract(a.error.worst, b.error.worst), likely, 0.0)


def _operand_underflow(contract: Contraction, x: Tracked, other: Tracked, cores: Format) -> Error:
    """Of the factors in x that are subnormal in the format. The smallest are lost whole."""
    size, other_size = np.abs(x.value), _finite_size(other)
    lost = np.where(size < cores.smallest_normal, np.minimum(size, cores.smallest), 0)
    if cores.smallest_normal <= 2.0**-126 or not lost.any():
        return EXACT
    return Error(
        contract(lost, other_size),
        contract(np.where(size < cores.smallest, lost, 0), other_size),
        np.sqrt(contract(lost * lost, other_size * other_size)),
    )


def _all(holds: Callable[[Array], Array], values: Array) -> bool:
    """Most arrays that fail do so in their first elements."""
    return bool(holds(values.flat[:64]).all() and holds(values).all())


def _inverse(size: Array) -> Array:
    return np.divide(1, size, out=np.zeros(size.shape), where=size != 0)


def sum_of_products(
    contract: Contraction,
    measure: Callable[[Tracked, Tracked, Precision], Terms],
    a: Tracked,
    b: Tracked,
    addend: Tracked | None = None,
) -> Tracked:
    """`addend` is one more term of each sum, such as a bias."""
    source = source_of(a, b)
    p, cores = precision_of(source), tensor_core_format(source)
    accumulator = Accumulator.of(p)
    # A cast to the operands' format is the rounding that the tensor cores' rule allows anyway.
    a, b = (settled(replace(x, cast=None) if x.cast is cores else x, p) for x in (a, b))
    is_complex = a.is_complex or b.is_complex

    underflow, rounded_arrays = EXACT, 0
    for x, other, ordered in ((a, b, contract), (b, a, lambda y, x: contract(x, y))):
        if cores and (np.any(x.error.worst) or not _all(cores.holds, x.value)):
            rounded_arrays += 1
            underflow = underflow + _operand_underflow(ordered, x, other, cores)
    are_whole = rounded_arrays == 0 and _all(is_whole, a.value) and _all(is_whole, b.value)
    coarsest = max(accumulator.roundoff, cores.step.term_cut if cores and cores.step else 0)
    if p.is_double:
        accumulator = replace(accumulator, roundoff=max(accumulator.roundoff, p.roundoff))

    terms = measure(a, b, p)
    size_a, size_b = np.abs(a.value), np.abs(b.value)
    has_zeros = not (size_a.all() and size_b.all())
    measures = {
        "count": terms.count,
        "nonzero": contract(np.sign(size_a), np.sign(size_b)) if has_zeros else terms.count,
        "magnitude": contract(size_a, size_b),
        "squares": contract(size_a * size_a, size_b * size_b),
        "repeats": terms.repeats,
        "equal_neighbours": terms.equal_neighbours,
        "bias_of_squares": terms.bias_of_squares,
    }
    if terms.largest_prefix is not None:
        measures["prefix"] = terms.largest_prefix
    if terms.absorbed is None:
        measures["inverses"] = contract(_inverse(size_a), _inverse(size_b))
    else:
        measures["absorbed"] = terms.absorbed

    def of_blocks(total: Tracked, extra: Tracked, lost: Tracked, *blocks: Tracked) -> Tracked:
        m = {name: block.value for name, block in zip(measures, blocks, strict=True)}
        extra = settled(extra, p)
        size, value = np.abs(extra.value), total.value + extra.value
        prefix = m["prefix"] if "prefix" in m else np.abs(total.value) + np.sqrt(m["squares"])
        sizes = Sizes(
            m["count"] + (addend is not None),
            m["nonzero"] + (size != 0),
            np.abs(value),
            m["magnitude"] + size,
            m["squares"] + size * size,
            prefix + size,
            0 if p.is_double else 2.0**-52,
        )
        # A term x below the ULP is at most ULP^2 / x, and the sum of 1 / x is a product again.
        ulp = 2 * accumulator.roundoff * sizes.partial
        absorbed = m["absorbed"] if "absorbed" in m else ulp * ulp * m["inverses"]
        absorbed = np.fmin(absorbed, sizes.nonzero * ulp)
        inherited = total.error + extra.error
        repeats = m["repeats"] * (inherited.worst != 0)
        correlation = Correlation(absorbed, repeats, m["equal_neighbours"], m["bias_of_squares"])
        own = of_additions(sizes, accumulator, correlation, 2 if is_complex else 1)
        if cores:
            own = on_tensor_cores(own, sizes, cores, rounded_arrays) + lost.error
        is_exact = sizes.magnitude == 0
        if are_whole:
            is_small = sizes.magnitude * coarsest <= (0.25 if is_complex else 1)
            is_exact |= is_small & is_whole(extra.value)
        return finished(value, own, inherited, is_exact)

    result = blockwise(
        of_blocks,
        Tracked(terms.total, _inherited(contract, a, b)),
        addend or constant(0.0),
        Tracked(terms.total, underflow),
        *map(Tracked, measures.values()),
    )
    return replace(result, source=source_of(a, b, addend or a))


def contraction(
    contract: Contraction, a: Tracked, b: Tracked, addend: Tracked | None = None
) -> Tracked:
    """For sums of products whose order is not known, such as a convolution's."""

    def measure(a: Tracked, b: Tracked, _p: Precision) -> Terms:
        return Terms(contract(a.value, b.value), contract(np.ones(a.shape), np.ones(b.shape)))

    return sum_of_products(contract, measure, a, b, addend)


def _repeats(factors: Array, axis: int, p: Precision) -> Array:
    """How many factors are so like the one before that their terms may round the same way."""
    factors = np.moveaxis(factors, axis, -1)
    share = 2 * Accumulator.of(p).roundoff * factors.shape[-1]
    is_like = np.abs(np.diff(factors)) < share * np.abs(factors[..., 1:])
    return np.expand_dims(is_like.sum(-1), axis)


def _measure_matrices(a: Tracked, b: Tracked, p: Precision) -> Terms:
    count = a.shape[-1]
    is_computed = a.error is not EXACT or b.error is not EXACT
    if a.shape[-2] == 1 or b.shape[-1] == 1:
        # There are no more terms than factors, so the terms themselves can be measured.
        terms = a.value[..., :, None, :] * b.value.swapaxes(-1, -2)[..., None, :, :]
        total, sizes, correlation = survey(terms, p, is_computed, is_dot=True)
        parts = {name: np.atleast_1d(x)[..., 0] for name, x in correlation._asdict().items()}
        return Terms(total[..., 0], count, sizes.largest_prefix[..., 0], **parts)
    total = a.value[..., :0] @ b.value[..., :0, :]
    largest, size, part = np.zeros(total.shape), np.empty(total.shape), np.empty_like(total)
    for first, end in itertools.pairwise(
        sorted({k * count // PREFIXES for k in range(PREFIXES + 1)})
    ):
        total += np.matmul(a.value[..., first:end], b.value[..., first:end, :], out=part)
        np.maximum(largest, np.abs(total, out=size), out=largest)
    repeats = np.minimum(_repeats(a.value, -1, p), _repeats(b.value, -2, p)) if is_computed else 0
    return Terms(total, count, largest, repeats)


def matmul(a: Tracked, b: Tracked, addend: Tracked | None = None) -> Tracked:
    """With the shapes of `np.matmul`."""
    if not a.shape or not b.shape or a.shape[-1] != b.shape[-min(2, len(b.shape))]:
        raise ValueError(f"arrays of the shapes {a.shape} and {b.shape} have no matrix product")
    if len(a.shape) == 1:
        row = matmul(a.map(lambda part: part[None]), b, addend)
        return row.map(partial(np.squeeze, axis=-min(2, len(b.shape))))
    if len(b.shape) == 1:
        column = addend and addend.map(lambda part: part[..., None])
        return matmul(a, b.map(lambda part: part[:, None]), column).map(lambda part: part[..., 0])
    if a.is_floating or b.is_floating:
        return sum_of_products(np.matmul, _measure_matrices, a, b, addend)
    error = _inherited(np.matmul, a, b)
    return Tracked(a.value @ b.value).undecided_where(np.isnan(error.worst))


def transposed(x: Tracked) -> Tracked:
    return x.map(lambda part: part.swapaxes(-1, -2))
