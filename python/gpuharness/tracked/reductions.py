"""Sums in any order, cumulative sums, means and extremes along axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from .blocks import blockwise
from .choices import is_close_call
from .elementwise import divide
from .error import EXACT, Error, NoRule
from .formats import Array, is_whole
from .number import Precision, Tracked, precision_of, settled, source_of
from .sum_bound import Accumulator, Correlation, Sizes, finished, of_additions

Axes = int | Sequence[int] | None
RowRule = Callable[[Tracked], Tracked]  # works along the last axis, and keeps that axis

row_total = partial(np.sum, axis=-1, keepdims=True)
row_largest = partial(np.max, axis=-1, keepdims=True, initial=0)


def axes_of(x: Tracked, axes: Axes) -> tuple[int, ...]:
    rank = len(x.shape)
    chosen = range(rank) if axes is None else np.atleast_1d(axes).tolist()
    if any(not -max(rank, 1) <= axis < max(rank, 1) for axis in chosen):
        raise ValueError(f"an array of {rank} dimensions has no axis {axes}")
    return tuple(sorted(axis % rank for axis in chosen)) if rank else ()


def as_rows(x: Tracked, axes: tuple[int, ...]) -> Tracked:
    """Joins the axes into a last one."""
    kept = [k for k in range(len(x.shape)) if k not in axes]
    shape = (*(x.shape[k] for k in kept), math.prod(x.shape[k] for k in axes))
    return x.map(lambda part: part.transpose(*kept, *axes).reshape(shape))


def reduce_axes(rule: RowRule, x: Tracked, axes: Axes = None, keepdims: bool = False) -> Tracked:
    chosen = axes_of(x, axes)
    shape = [1 if k in chosen else n for k, n in enumerate(x.shape) if keepdims or k not in chosen]
    rows = blockwise(rule, as_rows(x, chosen), whole_rows=True)
    return rows.map(lambda part: part.reshape(shape))


def along_axis(rule: RowRule, x: Tracked, axis: int) -> Tracked:
    if x.shape == ():
        return reduce_axes(rule, x)
    rows = blockwise(rule, x.map(lambda part: np.moveaxis(part, axis, -1)), whole_rows=True)
    return rows.map(lambda part: np.moveaxis(part, -1, axis))


def _lowest_set_bit(x: Array) -> Array:
    fraction, exponent = np.frexp(x)
    digits = (fraction * 2.0**53).astype(np.int64)
    return np.asarray(np.ldexp(digits & -digits, exponent - 53))


def _bias_of_squares(terms: Array, sizes: Sizes, u: float, add_up: Callable[..., Any]) -> Any:
    """gpuharness/sum_terms.hpp explains the rule."""
    if np.iscomplexobj(terms):
        return 0
    first = terms[..., :32]
    applies = (_lowest_set_bit(first) >= u * first).any(-1) & (np.sqrt(first) ** 2 == first).all(-1)
    if not applies.any():
        return 0
    root = np.sqrt(terms)
    bit = _lowest_set_bit(root) ** 2
    bias = add_up(np.where(bit < u * sizes.partial, bit, 0))
    return np.where(applies[..., None] & (add_up(root * root != terms) == 0), bias, 0)


def survey(
    terms: Array, p: Precision, is_computed: Any, running: bool = False, is_dot: bool = False
) -> tuple[Array, Sizes, Correlation]:
    """Measures the sum of each row, or with `running` each of its prefixes."""
    add_up = partial(np.cumsum, axis=-1) if running else row_total
    wide = np.result_type(terms, np.longdouble) if p.is_double else terms.dtype
    prefixes = np.cumsum(terms, axis=-1, dtype=wide)
    total = (prefixes if running else row_total(terms, dtype=wide)).astype(terms.dtype, copy=False)
    size, prefix_size = np.abs(terms), np.abs(prefixes.astype(terms.dtype, copy=False))
    count = terms.shape[-1]
    sizes = Sizes(
        np.arange(1, count + 1) if running else count,
        add_up(size != 0),
        np.abs(total),
        add_up(size),
        add_up(size * size),
        np.maximum.accumulate(prefix_size, axis=-1) if running else row_largest(prefix_size),
        float(np.finfo(wide).eps),
    )
    # A prefix counts the small terms by the ULP of the whole row, and none above its own ULP.
    u = Accumulator.of(p).roundoff
    ulp = 2 * u * sizes.partial
    row_ulp = np.fmax.reduce(ulp, axis=-1, keepdims=True, initial=0)
    is_small = size <= row_ulp
    absorbed = add_up(np.where(is_small, size, 0))
    if running:
        absorbed = np.minimum(absorbed, add_up(is_small) * ulp)
    repeats = equal = 0
    if is_dot or np.any(is_computed):
        step = np.where(size > ulp, np.abs(np.diff(terms, axis=-1, prepend=0)), np.inf)
        repeats = add_up(step < ulp) * is_computed
        equal = add_up(step == 0) * (is_dot | is_computed)
    of_squares = _bias_of_squares(terms, sizes, u, add_up)
    return total, sizes, Correlation(absorbed, repeats, equal, of_squares)


def _added(x: Tracked, running: bool = False, is_scaled: bool = False) -> Tracked:
    p = precision_of(x.source)
    accumulator = Accumulator.of(p)
    x = settled(x, p)
    inherited = x.error.map(partial(np.cumsum, axis=-1) if running else row_total)
    total, sizes, correlation = survey(x.value, p, inherited.worst != 0, running)
    is_exact = sizes.magnitude == 0
    if is_scaled:
        sizes.nonzero = sizes.count
    else:
        # Sums of whole numbers below 1/u are exact.
        whole = is_whole(x.value)
        whole = np.logical_and.accumulate(whole, -1) if running else whole.all(-1, keepdims=True)
        is_exact |= whole & (
            sizes.magnitude * accumulator.roundoff <= (0.25 if x.is_complex else 1)
        )
    own = of_additions(sizes, accumulator, correlation)
    return replace(finished(total, own, inherited, is_exact), source=x.source)


def of_integers(function: Callable[..., Any]) -> RowRule:
    """An exact reduction, such as `np.all`."""

    def rule(x: Tracked) -> Tracked:
        result = Tracked(function(x.value, axis=-1, keepdims=True))
        return result.undecided_where(np.isnan(x.error.map(row_total).worst))

    return rule


def row_sum(x: Tracked) -> Tracked:
    return _added(x) if x.is_floating else of_integers(np.sum)(x)


def row_cumsum(x: Tracked) -> Tracked:
    if x.is_floating:
        return _added(x, running=True)
    return Tracked(np.cumsum(x.value, axis=-1), x.error.map(partial(np.cumsum, axis=-1)))


def row_mean(x: Tracked) -> Tracked:
    """Unlike a sum over n, it also allows a running mean, as in Welford's method."""
    return divide(_added(x, is_scaled=True), x.shape[-1])


def _extreme(pick: Callable[..., Any], x: Tracked) -> tuple[Tracked, Array, Tracked]:
    """The rows as they are compared, the index that `pick` gives, and the element there."""
    if x.is_complex:
        raise NoRule("the order of complex numbers")
    if x.is_floating:
        x = settled(x, precision_of(x.source))
    index = pick(x.value, axis=-1, keepdims=True)
    return x, index, x.map(lambda part: np.take_along_axis(part, index, axis=-1))


def row_extreme(pick: Callable[..., Any], x: Tracked) -> Tracked:
    """The maximum for `np.argmax`. Any element that is close to it may be the kernel's choice."""
    x, _, winner = _extreme(pick, x)
    if x.error is EXACT or not x.is_floating:
        return winner.undecided_where(np.isnan(x.error.map(row_total).worst))
    may_win = is_close_call(x, winner)
    error = x.error.map(lambda part: row_largest(np.where(may_win, part, 0)))
    return replace(winner, error=error, addends=None)


def row_arg_extreme(pick: Callable[..., Any], x: Tracked) -> Tracked:
    """Of exact ties it gives the first, as NumPy and PyTorch promise."""
    x, index, winner = _extreme(pick, x)
    if x.error is EXACT or not x.is_floating:
        return Tracked(index).undecided_where(np.isnan(x.error.map(row_total).worst))
    is_rival = is_close_call(x, winner) & (np.arange(x.shape[-1]) != index)
    return Tracked(index).undecided_where(is_rival.any(axis=-1, keepdims=True))


row_max, row_min = partial(row_extreme, np.argmax), partial(row_extreme, np.argmin)
row_argmax, row_argmin = partial(row_arg_extreme, np.argmax), partial(row_arg_extreme, np.argmin)


def scattered_sum(add_up: Callable[..., Array], *operands: Tracked) -> Tracked:
    """For a function that makes each of its results by adding some elements of the operands."""
    source = source_of(*operands)
    p = precision_of(source)
    accumulator = Accumulator.of(p)
    operands = tuple(settled(x, p) for x in operands)

    def over(measure: Callable[[Tracked], Any]) -> Array:
        return add_up(*(np.broadcast_to(measure(x), x.shape).astype(float) for x in operands))

    total = add_up(*(x.value for x in operands))
    magnitude, nonzero = over(lambda x: np.abs(x.value)), over(lambda x: x.value != 0)
    squares = over(lambda x: np.abs(x.value) ** 2)
    sizes = Sizes(over(lambda x: 1), nonzero, np.abs(total), magnitude, squares, np.inf, 2.0**-52)
    inherited = EXACT
    if any(x.error is not EXACT for x in operands):
        inherited = Error(
            *(over(attrgetter(f"error.{part}")) for part in ("worst", "bias", "scale"))
        )
    is_exact = (over(lambda x: ~is_whole(x.value)) == 0) & (magnitude * accumulator.roundoff <= 1)
    # With the order unknown, every addition may lose its rounding in the same direction.
    own = of_additions(sizes, accumulator, Correlation(repeats=nonzero))
    return replace(finished(total, own, inherited, is_exact | (nonzero <= 1)), source=source)


def row_sorted(x: Tracked) -> Tracked:
    """No element of a sorted row moves by more than the largest error in the row."""
    if x.is_floating:
        x = settled(x, precision_of(x.source))
    return replace(x, value=np.sort(x.value), error=x.error.map(row_largest), addends=None)


def row_argsort(x: Tracked) -> Tracked:
    """The index of an element that ties with a neighbour, or may pass it, is undecided."""
    ordered = row_sorted(x)
    is_close = ~(np.diff(ordered.value) > 2 * ordered.error.map(row_largest).worst)
    edge = np.zeros((*x.shape[:-1], 1), bool)
    is_undecided = np.concatenate([edge, is_close], -1) | np.concatenate([is_close, edge], -1)
    return Tracked(np.argsort(x.value, kind="stable")).undecided_where(is_undecided)
