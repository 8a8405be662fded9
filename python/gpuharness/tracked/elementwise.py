"""The rules of element-wise arithmetic, as in gpuharness/tracked.hpp."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from . import functions
from .blocks import blockwise
from .error import (
    EXACT,
    MOST_ADDENDS,
    UNDECIDED,
    Addends,
    Error,
    NoRule,
    choose,
    cross_term,
    of_function,
    of_product,
    systematic,
)
from .formats import Array
from .number import Precision, Tracked, constant, precision_of, settled, source_of

Operation = Callable[..., Tracked]  # its operands are Tracked, or plain numbers and arrays


def elementwise(rule: Operation) -> Operation:
    """The rule gets the precision, and then one block of each operand as a floating array."""

    def operation(*given: Any) -> Tracked:
        operands = [constant(x) for x in given]
        source = source_of(*operands)
        precision = precision_of(source)

        def of_blocks(*blocks: Tracked) -> Tracked:
            z = rule(precision, *(settled(x, precision) for x in blocks))
            return Tracked(z.value, z.error, source if z.is_floating else None, None, z.addends)

        return blockwise(of_blocks, *operands)

    return operation


def any_undecided(*operands: Tracked) -> Any:
    return reduce(np.logical_or, (x.undecided for x in operands))


def _rounded(p: Precision, z: Array, inherited: Error, count: int, *operands: Tracked) -> Tracked:
    """The result of an operation that rounds `count` times."""
    size = np.abs(z)
    error = p.plus_roundings(inherited, size, count)
    is_bounded = np.isfinite(error.worst)
    if is_bounded.all():
        return Tracked(z, error)
    # Infinities and NaN are exact, and so is what follows from them, such as exp(-inf).
    are_finite = reduce(np.logical_and, (np.isfinite(x.value) for x in operands))
    fresh = p.plus_roundings(EXACT, np.where(np.isfinite(size), size, 0), count)
    is_undecided = any_undecided(*operands) | (are_finite & np.isfinite(size))
    return Tracked(z, choose(~is_bounded, choose(is_undecided, UNDECIDED, fresh), error))


def _refuse_complex(name: str, *operands: Tracked) -> None:
    if any(x.is_complex for x in operands):
        raise NoRule(f"{name} of a complex number")


def negative(x: Tracked) -> Tracked:
    return replace(x, value=-x.value)


def _added(p: Precision, z: Array, a: Tracked, b: Tracked) -> Tracked:
    """Adds the roundings of other orders of addition, less those that the operands include."""
    of_a, of_b = (x.addends or Addends(1, np.abs(x.value)) for x in (a, b))
    addends = Addends(of_a.count + of_b.count, np.asarray(of_a.magnitude + of_b.magnitude))
    error = a.error + b.error
    if 2 < addends.count <= MOST_ADDENDS:
        rest = addends.partial_sums(z) - of_a.partial_sums(a.value) - of_b.partial_sums(b.value)
        error = p.plus_independent(error, p.roundoff * np.fmax(rest, 0))
    return replace(_rounded(p, z, error, 1, a, b), addends=addends)


@elementwise
def add(p: Precision, a: Tracked, b: Tracked) -> Tracked:
    return _added(p, a.value + b.value, a, b)


@elementwise
def subtract(p: Precision, a: Tracked, b: Tracked) -> Tracked:
    return _added(p, a.value - b.value, a, b)


@elementwise
def multiply(p: Precision, a: Tracked, b: Tracked) -> Tracked:
    inherited = of_product(np.abs(a.value), a.error, np.abs(b.value), b.error)
    count = 3 if a.is_complex or b.is_complex else 1
    return _rounded(p, a.value * b.value, inherited, count, a, b)


@elementwise
def divide(p: Precision, a: Tracked, b: Tracked) -> Tracked:
    z = a.value / b.value
    size, inverse = np.abs(z), 1 / np.abs(b.value)
    error = of_product(size, inverse * a.error, 1, of_function(inverse * b.error, 1, 2, 1))
    # Such a divisor may have overflowed, or its reciprocal underflowed, which leaves zero.
    is_huge = inverse < p.format.smallest_normal
    if is_huge.any():
        error = error + systematic(np.where(is_huge, size, 0))
    count = p.library_roundings(*functions.DIVIDE_ULPS) + (5 if np.iscomplexobj(z) else 0)
    quotient = _rounded(p, z, error, count, a, b)
    return quotient.undecided_where(b.error.statistical() > np.abs(b.value) / 4)


def _through(name: str, p: Precision, x: Tracked) -> Tracked:
    if x.is_complex and name == "exp":
        angle = imag(x)
        return multiply(exp(real(x)), to_complex(LIBRARY["cos"](angle), LIBRARY["sin"](angle)))
    _refuse_complex(name, x)
    function = functions.FUNCTIONS[name]
    z = function.value(x.value)
    inherited = EXACT if x.error is EXACT else of_function(x.error, *function.shape(x.value, z))
    error = inherited
    if function.fast_error and p.uses_intrinsics:
        error = p.plus_independent(error, function.fast_error(x.value, z))
    result = _rounded(p, z, error, p.library_roundings(*function.ulps), x)
    return result.undecided_where(np.isnan(inherited.worst))


LIBRARY = {name: elementwise(partial(_through, name)) for name in functions.FUNCTIONS}
exp, log, sqrt, rsqrt = (LIBRARY[name] for name in ("exp", "log", "sqrt", "rsqrt"))


@elementwise
def _general_power(p: Precision, x: Tracked, y: Tracked) -> Tracked:
    _refuse_complex("a power", x, y)
    z = np.power(x.value, y.value)
    size, base, exponent = np.abs(z), np.abs(x.value), np.abs(y.value)
    rate = np.abs(np.log(base))
    by_base = functions.singular(size * exponent / base, 1, base / (exponent + 1))
    relative = choose(z == 0, EXACT, of_function(y.error, rate, rate * rate, 1 / rate))
    error = of_product(size, of_function(x.error, *by_base), 1, relative)
    if p.uses_intrinsics:
        error = p.plus_independent(error, functions.fast_pow_error(x.value, y.value, z))
    return _rounded(p, z, error, p.library_roundings(*functions.POW_ULPS), x, y)


def power(x: Any, y: Any) -> Tracked:
    """A small whole power is a product, which is bounded near zero too."""
    y = constant(y)
    if y.shape == () and y.source is None and y.error is EXACT and y.value in (1, 2, 3, 4):
        factors = [constant(x)] * int(y.value.real)
        return reduce(multiply, factors)
    return _general_power(x, y)


@elementwise
def hypot(p: Precision, x: Tracked, y: Tracked) -> Tracked:
    """It never moves by more than its arguments do, so it is bounded at the origin too."""
    z = np.hypot(x.value, y.value)
    error = x.error + y.error
    along = (np.abs(x.value) / z) * x.error + (np.abs(y.value) / z) * y.error
    error = choose(error.worst < z, along + cross_term((1 / z) * error, error), error)
    return _rounded(p, z, error, p.library_roundings(*functions.HYPOT_ULPS), x, y)


@elementwise
def atan2(p: Precision, y: Tracked, x: Tracked) -> Tracked:
    """The angle jumps where y changes its sign on the left of the origin."""
    distance = np.hypot(x.value, y.value)
    both = x.error + y.error
    relative = (1 / distance) * both
    across = (np.abs(y.value) / distance) * x.error + (np.abs(x.value) / distance) * y.error
    error = choose(both.worst == 0, EXACT, (1 / distance) * across + cross_term(relative, relative))
    count = p.library_roundings(*functions.ATAN2_ULPS)
    angle = _rounded(p, np.arctan2(y.value, x.value), error, count, x, y)
    may_jump = (x.value < 0) & (np.abs(y.value) < y.error.worst)
    return angle.undecided_where(may_jump | (both.statistical() > distance / 4))


@elementwise
def absolute(_p: Precision, x: Tracked) -> Tracked:
    size = Tracked(np.abs(x.value), x.error, x.source)
    return hypot(size, 0) if x.is_complex else size


def real(x: Tracked) -> Tracked:
    return replace(x, value=x.value.real)


def imag(x: Tracked) -> Tracked:
    return replace(x, value=x.value.imag)


def conjugate(x: Tracked) -> Tracked:
    return replace(x, value=np.conj(x.value))


@elementwise
def to_complex(_p: Precision, re: Tracked, im: Tracked) -> Tracked:
    z = np.empty(np.broadcast_shapes(re.shape, im.shape), np.complex128)
    z.real, z.imag = re.value, im.value
    return Tracked(z, re.error + im.error)


def sigmoid(x: Tracked) -> Tracked:
    return blockwise(lambda block: divide(1, add(1, exp(subtract(0, block)))), x)
