"""Comparisons, selections, steps and casts, which round nothing but may be too close to call."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .blocks import blockwise
from .elementwise import Operation, any_undecided, elementwise, real
from .error import EXACT, Error, choose
from .formats import FLOAT64, Array, format_of, wide_type
from .number import Precision, Tracked, casts_widen, constant, moved, precision_of, settled


def exactly(function: Callable[..., Any], *operands: Tracked) -> Tracked:
    """An element-wise function of integers or booleans."""
    result = Tracked(function(*(x.value for x in operands)))
    return result.undecided_where(any_undecided(*operands))


def is_close_call(a: Tracked, b: Tracked) -> Any:
    reach = a.error.worst + b.error.worst
    return (reach != 0) & (np.abs(a.value - b.value) <= reach) | np.isnan(reach)


def comparison(compare: Callable[[Array, Array], Any]) -> Operation:
    @elementwise
    def rule(_p: Precision, a: Tracked, b: Tracked) -> Tracked:
        return Tracked(compare(a.value, b.value)).undecided_where(is_close_call(a, b))

    return rule


def selection(select: Callable[[Array, Array], Any]) -> Operation:
    """A maximum or a minimum. It has no close calls: either choice is within the bound."""

    @elementwise
    def rule(_p: Precision, a: Tracked, b: Tracked) -> Tracked:
        z = select(a.value, b.value)
        if a.error is EXACT and b.error is EXACT:
            return Tracked(z)
        either = Error(*map(np.maximum, a.error.parts, b.error.parts))
        error = choose(is_close_call(a, b), either, choose(z == a.value, a.error, b.error))
        return Tracked(z, error)

    return rule


def step(function: Callable[[Array], Any]) -> Operation:
    """A monotonic step function is exact, and undecided where the error reaches across a step."""

    @elementwise
    def rule(_p: Precision, x: Tracked) -> Tracked:
        reach = x.error.worst
        crosses = (reach != 0) & (function(x.value - reach) != function(x.value + reach))
        return Tracked(function(x.value)).undecided_where(crosses | x.undecided)

    return rule


maximum, minimum = selection(np.maximum), selection(np.minimum)
not_equal = comparison(np.not_equal)


def truth(x: Tracked) -> Tracked:
    return not_equal(x, 0) if x.is_floating else replace(x, value=x.value.astype(bool))


def where(condition: Any, a: Any, b: Any) -> Tracked:
    def of_blocks(test: Tracked, *branches: Tracked) -> Tracked:
        chosen = moved(lambda x, y: np.where(test.value, x, y), *branches)
        return chosen.undecided_where(test.undecided)

    return blockwise(of_blocks, truth(constant(condition)), constant(a), constant(b))


def clip(x: Tracked, low: Any, high: Any) -> Tracked:
    above = x if low is None else maximum(x, low)
    return above if high is None else minimum(above, high)


def converted(x: Tracked, dtype: str) -> Tracked:
    """Changes the kind of number, as from integer to real. It adds no rounding to a real."""
    wide = wide_type(dtype)
    if casts_widen.get() and x.source and format_of(dtype) is FLOAT64:
        x = replace(settled(x, precision_of(x.source)), source=FLOAT64)
    if x.value.dtype == wide:
        return x
    if wide.kind == "b":
        return truth(x)
    if x.is_complex:
        return converted(real(x), dtype)
    if x.is_floating and wide.kind in "iu":
        x = replace(step(np.trunc)(x), source=None)
    return replace(x, value=x.value.astype(wide))


def cast(x: Tracked, old_dtype: str, dtype: str) -> Tracked:
    """A cast that the reference writes out. One to a narrower type rounds.

    One to a wider type changes nothing, because references use it for their own accuracy. Only
    for an output of float64 does a cast to that type say how the kernel computes.
    """
    x = converted(x, dtype)
    old, new = format_of(old_dtype), format_of(dtype)
    precision = precision_of(x.source)
    if new is None or new is old or new is x.cast:
        return x
    if x.cast is not None:
        x = settled(x, precision)
    if new is FLOAT64 or new is precision.format:
        return x
    return replace(x, source=new if x.source else None, cast=new)
