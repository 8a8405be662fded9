"""What a reference is given, and what it states."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .blocks import blockwise
from .choices import converted
from .error import EXACT, Error, choose
from .formats import FLOAT64, Array, Format, format_of
from .number import Precision, Tracked, settled


@dataclass(frozen=True, eq=False)
class Given:
    """An array argument: its exact values, and the type in which the kernel sees them."""

    values: Array
    dtype: str


class Bounds(NamedTuple):
    """Contiguous arrays of the output's shape. The errors of an undecided element are zero."""

    value: Array
    worst: Array
    bias: Array
    scale: Array
    undecided: Array


def _half_an_ulp(size: Any, stored: Format, is_complex: bool) -> Any:
    exponent_bits = np.asarray(size, np.float64).view(np.uint64) & np.uint64(0x7FF << 52)
    binade = size if is_complex else exponent_bits.view(np.float64)
    return stored.roundoff * binade + stored.smallest


def _stored(x: Tracked, stored: Format, p: Precision) -> Tracked:
    is_narrower = stored.roundoff > p.format.roundoff or x.cast is stored
    x = settled(replace(x, cast=None) if x.cast is stored else x, p)
    if not is_narrower:
        return x
    size, error = np.abs(x.value), x.error
    rounded = Error(
        error.worst + _half_an_ulp(size + error.worst, stored, x.is_complex),
        error.bias + _half_an_ulp(size + error.statistical(), stored, x.is_complex),
        error.scale,
    )
    is_kept = ~np.isfinite(size) | ((error.worst == 0) & stored.holds(x.value))
    return Tracked(x.value, choose(is_kept, error, rounded))


class Result:
    """One output of a reference."""

    def __init__(
        self,
        x: Tracked,
        dtype: Callable[[], str],
        precision: Precision | None = None,
        for_double_output: Callable[[], Result] | None = None,
    ) -> None:
        """Without a precision the values are plain, and their bounds are zero."""
        self._x = x
        self._dtype = dtype
        self._precision = precision
        self._for_double_output = for_double_output

    @property
    def shape(self) -> tuple[int, ...]:
        return self._x.shape

    @property
    def dtype(self) -> str:
        """The type that the framework gives it for the types of the kernel's inputs."""
        return self._dtype()

    @property
    def used_arithmetic(self) -> bool:
        """Whether another declaration may give other bounds."""
        return self._precision is not None

    def stored_as(self, dtype: str) -> Bounds:
        """The values and their bounds, after the rounding to the output's type."""
        x, p, stored = self._x, self._precision, format_of(dtype)
        if x.is_complex and not dtype.startswith("complex"):
            raise TypeError(f"the reference gives complex numbers for an output of {dtype}")
        if stored is FLOAT64 and p and not p.is_double and self._for_double_output:
            return self._for_double_output().stored_as(dtype)
        with np.errstate(all="ignore"):
            x = converted(x, dtype) if stored or not x.is_floating else self._as_integers(dtype)
            if p and stored:
                x = blockwise(lambda block: _stored(block, stored, p), x)
        if x.error is EXACT:
            zeros = (np.zeros(x.shape, kind) for kind in (float, float, float, bool))
            return Bounds(np.asarray(x.value, order="C"), *zeros)
        undecided = ~np.isfinite(x.error.worst)
        parts = (x.value, *choose(undecided, EXACT, x.error).parts, undecided)
        return Bounds(*(np.asarray(part, order="C") for part in parts))

    def _as_integers(self, dtype: str) -> Tracked:
        """The kernel may round or cut a real, so only an exact whole number is decided."""
        x = self._x
        is_open = (x.error.worst != 0) | (np.rint(x.value) != x.value)
        return Tracked(np.rint(x.value).astype(dtype)).undecided_where(is_open)
