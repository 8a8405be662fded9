"""Operations that are formulas of the other rules: softmax, variance, the norms and products."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from .blocks import several_blockwise
from .choices import maximum, step, where
from .elementwise import (
    LIBRARY,
    absolute,
    add,
    divide,
    exp,
    log,
    multiply,
    power,
    rsqrt,
    sqrt,
    subtract,
)
from .error import EXACT, Error, NoRule, choose
from .formats import Array
from .number import Tracked, precision_of, settled
from .reductions import row_max, row_mean, row_min, row_sum, row_total


def _finite_max(x: Tracked) -> Tracked:
    top = row_max(x)
    return where(np.isinf(top.value), 0.0, top)


def row_softmax(x: Tracked) -> Tracked:
    terms = exp(subtract(x, row_max(x)))
    return divide(terms, row_sum(terms))


def row_masked_softmax(x: Tracked) -> Tracked:
    """A row that is masked whole has the weights zero."""
    return where(np.isneginf(x.value).all(-1, keepdims=True), 0.0, row_softmax(x))


def row_logsumexp(x: Tracked) -> Tracked:
    top = _finite_max(x)
    return add(top, log(row_sum(exp(subtract(x, top)))))


def row_log_softmax(x: Tracked) -> Tracked:
    """It allows the subtraction of the whole log-sum-exp too, which rounds at the size of x."""
    top = row_max(x)
    return subtract(x, add(top, log(row_sum(exp(subtract(x, top))))))


def logaddexp(a: Tracked, b: Tracked) -> Tracked:
    top = maximum(a, b)
    rest = LIBRARY["log1p"](exp(subtract(0, absolute(subtract(a, b)))))
    return where(np.isinf(top.value), top, add(top, rest))


def _mean_square(deviations: Tracked) -> Tracked:
    size = absolute(deviations) if deviations.is_complex else deviations
    return row_mean(multiply(size, size))


def row_variance(x: Tracked, correction: float = 0) -> Tracked:
    variance = _mean_square(subtract(x, row_mean(x)))
    count = x.shape[-1]
    return (
        multiply(variance, np.divide(count, max(count - correction, 0))) if correction else variance
    )


def layer_norm(
    x: Tracked, weight: Tracked | None, bias: Tracked | None, epsilon: float
) -> tuple[Tracked, ...]:
    """Along the last axis. It gives the output, the means and the inverse standard deviations."""

    def of_rows(rows: Tracked) -> list[Tracked]:
        mean = row_mean(rows)
        deviations = subtract(rows, mean)
        inverse = rsqrt(add(_mean_square(deviations), epsilon))
        return [multiply(deviations, inverse), mean, inverse]

    y, mean, inverse = several_blockwise(of_rows, x, whole_rows=True)
    y = multiply(y, weight) if weight else y
    return add(y, bias) if bias else y, mean, inverse


def row_product(x: Tracked, running: bool = False) -> Tracked:
    """In any order, each factor adds its relative error and one rounding."""
    add_up = partial(np.cumsum, axis=-1) if running else row_total
    z = np.cumprod(x.value, axis=-1) if running else np.prod(x.value, axis=-1, keepdims=True)
    if not x.is_floating:
        return Tracked(z, x.error.map(add_up))
    p = precision_of(x.source)
    x = settled(x, p)
    size, count = np.abs(z), add_up(np.full(x.shape[-1], 3 if x.is_complex else 1))
    relative = choose(x.error.worst == 0, EXACT, (1 / np.abs(x.value)) * x.error).map(add_up)
    first_order = relative.worst + count * p.roundoff
    beyond = (np.expm1(first_order) - first_order) * size + count * p.underflow * (size != 0)
    scale = np.hypot(relative.scale, count**0.5 * p.roundoff) * size
    error = Error(first_order * size + beyond, relative.bias * size + beyond, scale)
    product = Tracked(z, choose(~np.isfinite(z), EXACT, error), x.source, x.cast)
    return product.undecided_where(np.logical_not(first_order <= 0.25))


row_cumprod = partial(row_product, running=True)


def remainder(make_whole: Callable[[Array], Array], a: Tracked, b: Tracked) -> Tracked:
    return subtract(a, multiply(step(make_whole)(divide(a, b)), b))


def row_norm(x: Tracked, order: float) -> Tracked:
    size = absolute(x)
    if np.isinf(order):
        return row_max(size) if order > 0 else row_min(size)
    if order == 0:
        raise NoRule("the norm of order 0")
    total = row_sum(power(size, order))
    return sqrt(total) if order == 2 else power(total, 1 / order)
