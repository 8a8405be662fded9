"""The error bounds of an array's elements. docs/tolerances.md has the mathematics."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

DEVIATIONS = 8
MOST_ADDENDS = 8  # a kernel may add so many in any order


class NoRule(Exception):  # noqa: N818
    """The reference did something whose rounding error cannot be tracked."""

    def __init__(self, operation: str, advice: str = "") -> None:
        super().__init__(operation, advice)
        self.operation = operation
        self.advice = advice or "Write it with other operations"

    def __str__(self) -> str:
        return (
            f"the reference uses {self.operation}, which has no rule for its rounding error. "
            f"{self.advice}, or give rtol and atol to choose the tolerance yourself."
        )


@dataclass(frozen=True, eq=False)
class Error:
    """Each member is an array or a number. `worst` is NaN where an element is undecided."""

    worst: Any  # no right result errs by more
    bias: Any  # a bound on the systematic part
    scale: Any  # a bound on the standard deviation of the rest

    __array_ufunc__ = None

    @property
    def parts(self) -> tuple[Any, Any, Any]:
        return self.worst, self.bias, self.scale

    def statistical(self) -> Any:
        return np.minimum(self.worst, self.bias + DEVIATIONS * self.scale)

    def map(self, function: Callable[[Any], Any]) -> Error:
        return self if self is EXACT else Error(*map(function, self.parts))

    def __add__(self, other: Error) -> Error:
        """The scales add up too, which holds also where the two errors have a common cause."""
        if self is EXACT or other is EXACT:
            return other if self is EXACT else self
        return Error(self.worst + other.worst, self.bias + other.bias, self.scale + other.scale)

    def __rmul__(self, factor: Any) -> Error:
        return self.map(lambda part: factor * part)


EXACT = Error(0.0, 0.0, 0.0)
UNDECIDED = Error(np.nan, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Addends:
    """The terms of a sum that is written with + and -, as in gpuharness/propagation.hpp."""

    count: int
    magnitude: Any  # the sum of their sizes

    def map(self, function: Callable[[Any], Any]) -> Addends:
        return Addends(self.count, function(self.magnitude))

    def partial_sums(self, total: Any) -> Any:
        """A bound on the total size of the partial sums, in any order of addition."""
        return (self.count - 2) * (self.magnitude + np.abs(total)) / 2 if self.count > 2 else 0


def systematic(size: Any) -> Error:
    return Error(size, size, 0.0)


def choose(condition: Any, if_true: Error, if_false: Error) -> Error:
    if if_true is if_false or not np.any(condition):
        return if_false
    pairs = zip(if_true.parts, if_false.parts, strict=True)
    return Error(*(np.where(condition, a, b) for a, b in pairs))


def cross_term(a: Error, b: Error) -> Error:
    """The product of two errors, which is of second order."""
    if a is EXACT or b is EXACT:
        return EXACT
    return Error(a.worst * b.worst, a.statistical() * b.statistical(), 0.0)


def of_product(a: Any, of_a: Error, b: Any, of_b: Error) -> Error:
    """Of a product whose factors have these sizes and errors."""
    first_order: Error = b * of_a + a * of_b
    return first_order + cross_term(of_a, of_b)


def of_function(error: Error, slope: Any, curvature: Any, radius: Any) -> Error:
    """An argument that is off by e moves a function by at most slope * e + curvature * e^2.

    That holds as long as e is at most a quarter of the radius. Beyond it the result is undecided.
    """
    if error is EXACT:
        return EXACT
    likely = error.statistical()
    moved = Error(
        (slope + curvature * error.worst) * error.worst,
        slope * error.bias + curvature * likely * likely,
        slope * error.scale,
    )
    return choose(error.worst == 0, EXACT, choose(~(likely <= radius / 4), UNDECIDED, moved))
