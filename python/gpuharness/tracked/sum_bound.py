"""The error bound of a sum in any order, as in gpuharness/sums.hpp."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .error import EXACT, UNDECIDED, Error, choose
from .formats import FORMATS, Array, Format
from .number import Precision, Tracked

ROUNDINGS_INSIDE_A_TERM = 32


@dataclass(frozen=True)
class Accumulator:
    roundoff: float
    underflow: float

    @staticmethod
    def of(precision: Precision) -> Accumulator:
        declared = FORMATS[precision.declared.accumulator or "float64"]
        return Accumulator(
            max(precision.format.roundoff, declared.roundoff),
            max(precision.underflow, declared.smallest),
        )


@dataclass
class Sizes:
    """What the bound needs to know of each sum's terms."""

    count: Any
    nonzero: Any
    total: Any  # |S|
    magnitude: Any  # A
    squares: Any  # Q^2
    largest_prefix: Any
    own_roundoff: float  # of the reference's additions

    def __post_init__(self) -> None:
        self.norm = np.sqrt(self.squares)
        self.partial = np.fmin(  # M
            (self.magnitude + self.total) / 2, self.largest_prefix + 2 * self.norm
        )


class Correlation(NamedTuple):
    """What keeps the roundings of each sum from being independent."""

    absorbed: Any = 0  # the total of the terms below an ULP of the partial sum, which may be lost
    repeats: Any = 0  # how many computed terms are within that ULP of the one before
    equal_neighbours: Any = 0  # how many computed terms or products equal the one before
    bias_of_squares: Any = 0


def of_additions(
    sizes: Sizes, accumulator: Accumulator, correlation: Correlation, parts: int = 1
) -> Error:
    """`parts` is 2 for a complex dot product."""
    u = accumulator.roundoff
    terms = np.minimum(sizes.count, sizes.nonzero + ROUNDINGS_INSIDE_A_TERM)
    steps = parts * terms
    worst = parts**0.5 * steps * u * sizes.magnitude
    own = (terms + 4) * sizes.own_roundoff * sizes.magnitude
    besides = 2 * steps * accumulator.underflow + 2.0**-53 * sizes.total
    rounding = u * sizes.partial

    # Terms that spread this little around a common value all round the same way.
    mean = sizes.total / sizes.count
    spread = np.sqrt(np.maximum(sizes.squares / sizes.count - mean * mean, 0))
    lost = np.where((mean > rounding) & (spread < rounding), worst, correlation.absorbed)
    bias = besides + lost + correlation.repeats * rounding + correlation.bias_of_squares

    # Equal terms have the same rounding error. If E terms equal the one before them, each value
    # occurs about 1 + E times, and the variance grows by that factor.
    scale = np.hypot(np.sqrt(steps) * rounding, u * sizes.norm)
    return Error(worst + own + besides, bias, scale * np.sqrt(1 + correlation.equal_neighbours))


def on_tensor_cores(error: Error, sizes: Sizes, operands: Format, rounded_arrays: int) -> Error:
    """A tensor core cuts toward zero, which is no random error.

    The factors from `rounded_arrays` of the two arrays are rounded on their way in. TF32 may be
    cut instead, which loses twice as much. The bias is for factors that all err the same way.
    """
    step = operands.step
    assert step is not None
    per_step = (step.products + 1) * step.term_cut + step.result_cut
    per_lone_term = 2 * step.term_cut + step.result_cut
    cut = np.minimum(np.ceil(sizes.count / step.products) * per_step, sizes.nonzero * per_lone_term)
    error = Error(
        np.maximum(error.worst, cut * sizes.magnitude),
        error.bias + cut * sizes.partial,
        error.scale,
    )
    if rounded_arrays == 0:
        return error
    each = operands.roundoff * (2 if operands.name == "tf32" else 1)
    together = (rounded_arrays + each) * each
    scale = rounded_arrays**0.5 * operands.roundoff * sizes.norm
    return error + Error(together * sizes.magnitude, together * sizes.total, scale)


def finished(total: Array, own: Error, inherited: Error, is_exact: Any) -> Tracked:
    """Joins the error of the additions with the errors that the terms brought with them."""
    if inherited is EXACT and np.all(is_exact):
        return Tracked(total)
    error = own = choose(is_exact & (inherited.worst == 0), EXACT, own)
    if inherited is not EXACT:
        scale = np.hypot(inherited.scale, own.scale)
        error = Error(inherited.worst + own.worst, inherited.bias + own.bias, scale)
    error = choose(~np.isfinite(total), EXACT, error)
    return Tracked(total, choose(np.isnan(inherited.worst), UNDECIDED, error))
