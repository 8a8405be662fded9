"""The rule of each NumPy and SciPy ufunc, by its name."""

from __future__ import annotations

from functools import partial

import numpy as np

from . import choices, elementwise, layers, products, reductions
from .elementwise import Operation
from .number import Tracked


def _logical(function: np.ufunc) -> Operation:
    return lambda *operands: choices.exactly(function, *map(choices.truth, operands))


def _copy(x: Tracked) -> Tracked:
    return x


_STEPS = (np.floor, np.ceil, np.trunc, np.rint, np.sign)
_SELECTIONS = (np.maximum, np.minimum, np.fmax, np.fmin)
_COMPARISONS = (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)
_LOGICAL = (np.logical_and, np.logical_or, np.logical_xor, np.logical_not)

UFUNCS: dict[str, Operation] = {
    **{name.replace("a", "arc", name[0] == "a"): f for name, f in elementwise.LIBRARY.items()},
    **{f.__name__: choices.step(f) for f in _STEPS},
    **{f.__name__: choices.selection(f) for f in _SELECTIONS},
    **{f.__name__: choices.comparison(f) for f in _COMPARISONS},
    **{f.__name__: _logical(f) for f in _LOGICAL},
    **{f.__name__: partial(choices.exactly, f) for f in (np.isnan, np.isinf, np.isfinite)},
    "add": elementwise.add,
    "subtract": elementwise.subtract,
    "multiply": elementwise.multiply,
    "divide": elementwise.divide,
    "power": elementwise.power,
    "float_power": elementwise.power,
    "negative": elementwise.negative,
    "positive": _copy,
    "absolute": elementwise.absolute,
    "fabs": elementwise.absolute,
    "conjugate": elementwise.conjugate,
    "square": lambda x: elementwise.multiply(x, x),
    "reciprocal": partial(elementwise.divide, 1),
    "hypot": elementwise.hypot,
    "arctan2": elementwise.atan2,
    "clip": choices.clip,
    "expit": elementwise.sigmoid,
    "logaddexp": layers.logaddexp,
    "remainder": partial(layers.remainder, np.floor),
    "fmod": partial(layers.remainder, np.trunc),
    "matmul": products.matmul,
}

REDUCTIONS: dict[str, reductions.RowRule] = {
    "add": reductions.row_sum,
    "multiply": layers.row_product,
    "maximum": reductions.row_max,
    "minimum": reductions.row_min,
    "logaddexp": layers.row_logsumexp,
    "logical_and": lambda x: reductions.of_integers(np.all)(choices.truth(x)),
    "logical_or": lambda x: reductions.of_integers(np.any)(choices.truth(x)),
}
