"""The error rule of each function of one real argument, as in gpuharness/function_rules.hpp.

The ULPs and the errors of the intrinsics are those of the appendix "Mathematical Functions" of the
CUDA C++ Programming Guide.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .formats import Array

FLOAT_ULP = 2.0**-23
LN2, LN10 = math.log(2), math.log(10)

Shape = tuple[Any, Any, Any]  # the slope, the curvature and the radius that `of_function` takes


@dataclass(frozen=True)
class Function:
    """`shape` and `fast_error` take the argument x and the value z."""

    value: Callable[[Array], Any]
    shape: Callable[[Array, Array], Shape]
    ulps: tuple[int, int]  # in float and in double
    fast_error: Callable[[Array, Array], Any] | None = None  # what the intrinsic may lose besides


def exponential(rate: float, x: Array, z: Array) -> Shape:
    """Of exp(rate * x). Far to the left it is zero in any precision, whatever the error of x."""
    return rate * z, rate * rate * z, np.maximum(1 / rate, -746 / rate - x)


def singular(slope: Any, power: float, distance: Any) -> Shape:
    """Of a function whose slope changes as a power of the distance to a singular point."""
    return slope, power * slope / distance, distance


def flattening(slope: Any, rate: Any, x: Array) -> Shape:
    """Of a function that flattens out on both sides, as exp(-rate * |x|) does."""
    return slope, rate * slope, np.where(abs(x) > 1000, abs(x), 2 / rate)


def _of_erf(x: Array, _z: Array) -> Shape:
    return flattening(2 / math.sqrt(math.pi) * np.exp(-x * x), 2 + 2 * abs(x), x)


def _of_arcsine(x: Array, _z: Array) -> Shape:
    return singular(1 / np.sqrt(1 - x * x), 1, 1 - abs(x))


def _of_wave(_x: Array, z: Array) -> Shape:
    return np.sqrt(1 - z * z) + 2e-8, 1, 1


def _fast_wave_error(x: Array, _z: Array) -> Any:
    """The guide gives 2^-21.19 up to pi. Beyond that the argument's reduction loses more."""
    return 4.2e-7 * np.maximum(1, abs(x) / math.pi)


def _fast_exp_error(ulps: float) -> Callable[[Array, Array], Any]:
    return lambda x, z: np.where(z == 0, 0, ulps * FLOAT_ULP * abs(x) * z)


def _from_math(function: Callable[[float], float]) -> Callable[[Array], Array]:
    """For the functions that NumPy lacks."""
    return lambda x: np.fromiter(map(function, x.ravel().tolist()), np.float64).reshape(x.shape)


# fmt: off
FUNCTIONS = {
    "exp": Function(np.exp, lambda x, z: exponential(1, x, z), (2, 1), _fast_exp_error(1.173)),
    "exp2": Function(np.exp2, lambda x, z: exponential(LN2, x, z), (2, 1)),
    "exp10": Function(lambda x: 10.0**x, lambda x, z: exponential(LN10, x, z), (2, 1),
                      _fast_exp_error(2.97)),
    "expm1": Function(np.expm1, lambda x, z: exponential(1, x, z + 1), (1, 1)),
    "log": Function(np.log, lambda x, z: singular(1 / abs(x), 1, abs(x)), (1, 1),
                    lambda x, z: 3.6e-7 + 2 * FLOAT_ULP * abs(z)),
    "log2": Function(np.log2, lambda x, z: singular(1 / abs(LN2 * x), 1, abs(x)), (1, 1),
                     lambda x, z: 2.0**-22 + FLOAT_ULP * abs(z)),
    "log10": Function(np.log10, lambda x, z: singular(1 / abs(LN10 * x), 1, abs(x)), (2, 1),
                      lambda x, z: 2.0**-24 + FLOAT_ULP * abs(z)),
    "log1p": Function(np.log1p, lambda x, z: singular(1 / abs(1 + x), 1, abs(1 + x)), (1, 1)),
    "sqrt": Function(np.sqrt, lambda x, z: singular(0.5 / z, 0.5, abs(x)), (1, 0)),
    "rsqrt": Function(lambda x: 1 / np.sqrt(x), lambda x, z: singular(0.5 * z / x, 1.5, abs(x)),
                      (2, 1)),
    "cbrt": Function(np.cbrt, lambda x, z: singular(z / x / 3, 1, abs(x)), (1, 1)),
    "sin": Function(np.sin, _of_wave, (2, 2), _fast_wave_error),
    "cos": Function(np.cos, _of_wave, (2, 2), _fast_wave_error),
    "tan": Function(np.tan, lambda x, z: singular(1 + z * z, 2, 1 / (1 + abs(z))), (4, 2),
                    lambda x, z: 2 * (1 + z * z) * _fast_wave_error(x, z)),
    "asin": Function(np.arcsin, _of_arcsine, (2, 2)),
    "acos": Function(np.arccos, _of_arcsine, (2, 2)),
    "atan": Function(np.arctan, lambda x, z: singular(1 / (1 + x * x), 2, np.maximum(1, abs(x))),
                     (2, 2)),
    "sinh": Function(np.sinh, lambda x, z: (np.hypot(1, z), 1 + abs(z), 1), (3, 2)),
    "cosh": Function(np.cosh, lambda x, z: (abs(np.sinh(x)), z, 1), (2, 1)),
    "tanh": Function(np.tanh, lambda x, z: flattening(1 - z * z, 2, x), (2, 1),
                     lambda x, z: 2.0**-11 * abs(z)),
    "asinh": Function(np.arcsinh, lambda x, z: singular(1 / np.hypot(1, x), 1, np.hypot(1, x)),
                      (3, 3)),
    "acosh": Function(np.arccosh, lambda x, z: singular(1 / np.sqrt(x * x - 1), 1, abs(x - 1)),
                      (4, 3)),
    "atanh": Function(np.arctanh, lambda x, z: singular(1 / abs(1 - x * x), 2, abs(1 - abs(x))),
                      (3, 2)),
    "erf": Function(_from_math(math.erf), _of_erf, (2, 2)),
    "erfc": Function(_from_math(math.erfc), _of_erf, (4, 5)),
}
# fmt: on

# Division has room for a product with the reciprocal, and for __fdividef.
DIVIDE_ULPS, POW_ULPS, ATAN2_ULPS, HYPOT_ULPS = (2, 1), (4, 2), (3, 2), (3, 2)


def fast_pow_error(x: Array, y: Array, z: Array) -> Any:
    """__powf is exp2f(y * __log2f(x))."""
    return np.where(z == 0, 0, abs(z * y) * LN2 * (2.0**-22 + 3 * FLOAT_ULP * abs(np.log2(abs(x)))))
