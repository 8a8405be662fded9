"""An array of exact values, with the errors that a kernel may have made in computing them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .error import EXACT, UNDECIDED, Addends, Error, NoRule, choose, systematic
from .formats import FLOAT32, FLOAT64, Arithmetic, Array, Format, format_of, wide_type, widest


@dataclass(frozen=True, eq=False)
class Tracked:
    """The values are float64, complex128, integers or booleans. An integer is exact or undecided.

    `source` is the widest floating type among the arguments that the values were computed from,
    or the type of a narrowing cast since then. It decides the precision of what follows. Constants
    have none, and take the precision of the operation that uses them.

    `cast` is a rounding that is not in `error` yet. It waits for the next arithmetic, so that it
    counts once where it is also the rounding to the output's type or to a tensor core's operand.

    `addends` is set if the values are a sum that was written with + and -.
    """

    value: Array
    error: Error = EXACT
    source: Format | None = None
    cast: Format | None = None
    addends: Addends | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", np.asarray(self.value))
        if self.error is not EXACT and any(np.shape(x) != self.shape for x in self.error.parts):
            whole = self.error.map(lambda part: np.broadcast_to(part, self.shape))
            object.__setattr__(self, "error", whole)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    @property
    def is_floating(self) -> bool:
        return self.value.dtype.kind in "fc"

    @property
    def is_complex(self) -> bool:
        return self.value.dtype.kind == "c"

    @property
    def undecided(self) -> Any:
        return np.isnan(self.error.worst)

    def map(self, move: Callable[[Array], Any]) -> Tracked:
        """Applies a function that only moves, repeats or drops elements, or pads with zeros."""
        addends = self.addends and self.addends.map(move)
        return Tracked(move(self.value), self.error.map(move), self.source, self.cast, addends)

    def undecided_where(self, condition: Any) -> Tracked:
        return replace(self, error=choose(condition, UNDECIDED, self.error))

    def decided_value(self, use: str) -> Array:
        """For integers, booleans and constants that leave the tracking, and so must be exact."""
        if self.is_floating and (self.source or self.cast or self.error is not EXACT):
            raise NoRule(use, "A plain number or array carries no error. Keep it as it is")
        if np.any(self.undecided):
            raise NoRule(f"{use} on a comparison that is too close to call", "Select with `where`")
        return self.value


@dataclass(frozen=True)
class Precision:
    """The arithmetic of one operation: float64 for such data, and float32 for all other."""

    format: Format
    declared: Arithmetic

    @property
    def is_double(self) -> bool:
        return self.format is FLOAT64

    @property
    def roundoff(self) -> float:
        """In double, the reference rounds as much as the kernel does."""
        return self.format.roundoff * (2 if self.is_double else 1)

    @property
    def underflow(self) -> float:
        flushes = self.declared.flushes or self.is_double
        return self.format.smallest_normal if flushes else self.format.smallest

    @property
    def uses_intrinsics(self) -> bool:
        return self.declared.fast_math and not self.is_double

    def library_roundings(self, float_ulps: int, double_ulps: int) -> int:
        """The correctly rounded result is one rounding off, and the host's may be one ULP more."""
        return 2 * (double_ulps + 1 if self.is_double else float_ulps) + 1

    def in_quadrature(self, a: Any, b: Any) -> Any:
        """The squares of a double's errors may leave its range."""
        return np.hypot(a, b) if self.is_double else np.sqrt(a * a + b * b)

    def plus_independent(self, error: Error, own: Any) -> Error:
        if error is EXACT:
            return Error(own, 0.0, own)
        return Error(error.worst + own, error.bias, self.in_quadrature(error.scale, own))

    def plus_roundings(self, error: Error, size: Any, count: float) -> Error:
        """Adds roundings of a result of this size, and their underflow. A zero stays exact."""
        reach = size if error is EXACT else size + error.worst
        share = count * self.roundoff
        underflow = count * np.minimum(reach, self.underflow)
        own = share * size
        if error is EXACT:
            return Error(own + underflow, underflow, own)
        return Error(
            error.worst + share * reach + underflow,
            error.bias + underflow,
            self.in_quadrature(error.scale, own),
        )


_of_constants: ContextVar[Precision] = ContextVar("precision of constants")
casts_widen = ContextVar("a cast to float64 asks for double arithmetic", default=False)


@contextmanager
def declaring(
    arithmetic: Arithmetic, dtypes: Sequence[str], for_double_output: bool = False
) -> Iterator[None]:
    """Surrounds one run of a reference whose array arguments have these types."""
    formats = set(filter(None, map(format_of, dtypes)))
    is_double = formats == {FLOAT64} or (for_double_output and not formats)
    precision = _of_constants.set(Precision(FLOAT64 if is_double else FLOAT32, arithmetic))
    widening = casts_widen.set(for_double_output)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _of_constants.reset(precision)
        casts_widen.reset(widening)


@contextmanager
def flushing() -> Iterator[None]:
    """Within it, subnormal results may become zero, whatever the variant declares."""
    usual = _of_constants.get()
    token = _of_constants.set(replace(usual, declared=replace(usual.declared, flush_to_zero=True)))
    try:
        yield
    finally:
        _of_constants.reset(token)


def precision_of(source: Format | None) -> Precision:
    of_constants = _of_constants.get()
    if source is None:
        return of_constants
    return Precision(FLOAT64 if source is FLOAT64 else FLOAT32, of_constants.declared)


def source_of(*operands: Tracked) -> Format | None:
    return widest(*(x.source for x in operands))


def argument(values: Array, dtype: str) -> Tracked:
    """An input is exact, unless it is subnormal and may be flushed."""
    x = Tracked(np.array(values, wide_type(dtype), order="C"), source=format_of(dtype))
    precision = precision_of(x.source)
    if not (x.is_floating and precision.declared.flushes):
        return x
    size = np.abs(x.value)
    is_flushed = (size < precision.underflow) & (size > 0)
    return replace(x, error=choose(is_flushed, systematic(2 * size), EXACT))


def constant(x: Any) -> Tracked:
    if isinstance(x, Tracked):
        return x
    values = np.asarray(x)
    if values.dtype.kind in "biu":
        return Tracked(values.copy())
    if format_of(values.dtype.name) is None:
        raise NoRule(f"an array of {values.dtype}")
    return Tracked(values.astype(wide_type(values.dtype.name)))


def settled(x: Tracked, precision: Precision) -> Tracked:
    """The floating array that arithmetic reads: with the rounding of a cast or of a constant."""
    if x.cast is None and x.source is not None and x.is_floating:
        return x
    value = x.value if x.is_floating else x.value.astype(np.float64)
    error = x.error
    if x.cast is not None:
        size = np.abs(value)
        narrow = Precision(x.cast, Arithmetic() if x.cast.step else precision.declared)
        is_kept = ((error.worst == 0) & x.cast.holds(value)) | np.isinf(size) | np.isnan(size)
        if not np.all(is_kept):
            error = choose(is_kept, error, narrow.plus_roundings(error, size, 1))
    elif not precision.is_double:
        is_rounded = (error.worst == 0) & ~FLOAT32.holds(value) & np.isfinite(value)
        if is_rounded.any():
            own = precision.plus_roundings(EXACT, np.abs(value), 1).worst
            error = choose(is_rounded, systematic(own), error)
    return Tracked(value, error, x.source)


def moved(move: Callable[..., Any], *operands: Tracked) -> Tracked:
    """As `Tracked.map`, for a function that takes its elements from several arrays."""
    source = source_of(*operands)
    casts = {x.cast for x in operands}
    if any(x.is_floating for x in operands):
        keeps_cast = len(casts) == 1 and None not in casts
        if not keeps_cast:
            operands = tuple(settled(x, precision_of(source)) for x in operands)
    value = move(*(x.value for x in operands))
    error = EXACT
    if any(x.error is not EXACT for x in operands):
        parts = [[np.broadcast_to(part, x.shape) for part in x.error.parts] for x in operands]
        error = Error(*(move(*same) for same in zip(*parts, strict=True)))
    return Tracked(value, error, source, casts.pop() if len(casts) == 1 else None)
