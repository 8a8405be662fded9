"""The number formats, and what a variant declares about its arithmetic."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class TensorStep:
    """One step of a tensor core adds `products` products to the accumulator.

    It cuts each of them, and the accumulator, toward zero by up to `term_cut` of the largest, and
    the result by `result_cut`.
    """

    products: int
    term_cut: float
    result_cut: float


@dataclass(frozen=True)
class Format:
    name: str
    roundoff: float
    smallest: float  # the smallest subnormal number
    step: TensorStep | None = None

    @property
    def smallest_normal(self) -> float:
        return self.smallest / (2 * self.roundoff)

    def holds(self, values: Array) -> Array:
        """Whether the format has enough digits for each value, and is fine enough."""
        if values.dtype.kind == "c":
            return np.asarray(self.holds(values.real) & self.holds(values.imag))
        values = np.asarray(values, np.float64)
        lost_bits = np.uint64(int(self.roundoff * 2.0**53) - 1)
        has_digits = values.view(np.uint64) & lost_bits == 0
        is_subnormal = np.abs(values) < self.smallest_normal
        if not is_subnormal.any():
            return np.asarray(has_digits)
        return np.asarray(has_digits & (~is_subnormal | is_whole(values / self.smallest)))


FLOAT64 = Format("float64", 2.0**-53, 2.0**-1074)
FLOAT32 = Format("float32", 2.0**-24, 2.0**-149)
FORMATS = {
    each.name: each
    for each in (
        FLOAT64,
        FLOAT32,
        Format("tf32", 2.0**-11, 2.0**-136, TensorStep(4, 2.0**-24, 2.0**-23)),
        Format("float16", 2.0**-11, 2.0**-24, TensorStep(8, 2.0**-24, 2.0**-23)),
        Format("bfloat16", 2.0**-8, 2.0**-133, TensorStep(8, 2.0**-24, 2.0**-23)),
        Format("float8_e4m3fn", 2.0**-4, 2.0**-9, TensorStep(32, 2.0**-13, 2.0**-13)),
        Format("float8_e5m2", 2.0**-3, 2.0**-16, TensorStep(32, 2.0**-13, 2.0**-13)),
    )
}
COMPLEX_PARTS = {"complex64": "float32", "complex128": "float64"}


@dataclass(frozen=True)
class Arithmetic:
    """Where a variant is less precise than IEEE arithmetic. It mirrors `gh::Arithmetic`."""

    accumulator: str | None = None  # of sums and dot products
    tensor_cores: str | None = None  # dot products run on them, with operands of this format
    fast_math: bool = False  # intrinsics such as __expf. It includes flush_to_zero
    flush_to_zero: bool = False  # subnormal numbers may become zero

    def __post_init__(self) -> None:
        for member in ("accumulator", "tensor_cores"):
            name = getattr(self, member)
            if name is not None and name not in FORMATS:
                raise ValueError(f"{member}={name!r} is no format. Use one of {', '.join(FORMATS)}")

    @property
    def flushes(self) -> bool:
        return self.fast_math or self.flush_to_zero


def format_of(dtype: str) -> Format | None:
    """The format of a real type or of a complex type's parts. Integers have none."""
    return FORMATS.get(COMPLEX_PARTS.get(dtype, dtype))


def wide_type(dtype: str) -> np.dtype[Any]:
    """The NumPy type that holds the exact values of an array of this type."""
    if dtype in COMPLEX_PARTS:
        return np.dtype(np.complex128)
    return np.dtype(np.float64 if dtype in FORMATS else dtype)


def widest(*formats: Format | None) -> Format | None:
    return min(filter(None, formats), key=lambda each: each.roundoff, default=None)


def is_whole(values: Array) -> Array:
    return np.asarray(np.rint(values) == values)
