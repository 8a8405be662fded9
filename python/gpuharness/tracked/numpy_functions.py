"""The rule of each NumPy function that is no ufunc."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from . import choices, einsum, layers, products, reductions
from .error import NoRule
from .number import constant, moved
from .numpy_array import FUNCTIONS, TrackedArray, cumulative, plain_index, reduction, unwrap, wrap
from .numpy_types import type_name
from .numpy_ufuncs import REDUCTIONS

# They move, repeat or drop the elements of their first argument, or put zeros in their place.
_MOVES = """broadcast_to copy delete diag diagonal expand_dims flip fliplr flipud matrix_transpose
    moveaxis ravel repeat reshape roll rot90 squeeze swapaxes take take_along_axis tile transpose
    tril triu atleast_1d atleast_2d lib.stride_tricks.sliding_window_view"""
_SPLITS = "split array_split hsplit vsplit unstack"
_JOINS = "concatenate stack hstack vstack dstack column_stack"


def _function(name: str) -> Any:
    return attrgetter(name)(np)


def _move(name: str, a: Any, *args: Any, **options: Any) -> TrackedArray:
    args, is_undecided = plain_index(args)
    values, is_option_undecided = plain_index(tuple(options.values()))
    options = dict(zip(options, values, strict=True))
    array = a if isinstance(a, TrackedArray) else wrap(unwrap(a), a)
    result = array.rearranged(lambda part: _function(name)(part, *args, **options))
    if is_undecided or is_option_undecided:
        return wrap(result.tracked.undecided_where(True), result)
    return result


def _split(name: str, a: TrackedArray, *args: Any, **options: Any) -> list[TrackedArray]:
    def piece(k: int, part: Any) -> Any:
        return _function(name)(part, *args, **options)[k]

    count = len(_function(name)(a.tracked.value, *args, **options))
    return [a.rearranged(partial(piece, k)) for k in range(count)]


def _join(name: str, arrays: Any, *args: Any, **options: Any) -> TrackedArray:
    if "dtype" in options:
        raise NoRule(f"numpy.{name} with a dtype", "Call astype on the result")
    joined = moved(lambda *parts: _function(name)(parts, *args, **options), *map(unwrap, arrays))
    return wrap(joined, *arrays)


def _pad(a: Any, pad_width: Any, mode: str = "constant", constant_values: float = 0) -> Any:
    if mode in ("edge", "reflect", "symmetric", "wrap"):
        return _move("pad", a, pad_width, mode)
    if mode != "constant" or np.ndim(constant_values) != 0:
        raise NoRule(f"numpy.pad with the mode {mode!r} or with several values")
    padded = _move("pad", a, pad_width)
    padded[np.pad(np.zeros(a.shape, bool), pad_width, constant_values=True)] = constant_values
    return padded


def _full_like(a: Any, fill_value: Any, dtype: Any = None, *, shape: Any = None) -> TrackedArray:
    filled = unwrap(fill_value).map(lambda x: np.full(a.shape if shape is None else shape, x))
    return TrackedArray.holding(filled, type_name(a.dtype if dtype is None else dtype))


def _filled_like(value: int, a: Any, dtype: Any = None, *, shape: Any = None) -> TrackedArray:
    return _full_like(a, value, dtype, shape=shape)


def _where(condition: Any, a: Any, b: Any) -> TrackedArray:
    if not (unwrap(a).is_floating or unwrap(b).is_floating):
        plain = (x if type(x) is int else unwrap(x).value for x in (a, b))
        dtype = np.result_type(*plain).name
        return TrackedArray.holding(choices.where(*map(unwrap, (condition, a, b))), dtype)
    return wrap(choices.where(*map(unwrap, (condition, a, b))), a, b)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = (min if a_min is None else a_min), (max if a_max is None else a_max)
    above = np.positive(a) if low is None else np.maximum(a, low)
    return above if high is None else np.minimum(above, high)


def _round(a: TrackedArray, decimals: int = 0) -> Any:
    if not a.tracked.is_floating:
        return wrap(choices.exactly(partial(np.round, decimals=decimals), a.tracked))
    return np.rint(a * 10.0**decimals) / 10.0**decimals if decimals else np.rint(a)


def _var(
    a: Any, axis: Any = None, dtype: Any = None, *, ddof: float = 0, keepdims: bool = False
) -> Any:
    rule = partial(layers.row_variance, correction=ddof)
    return reduction(rule, a, axis, dtype, keepdims=keepdims)


def _std(
    a: Any, axis: Any = None, dtype: Any = None, *, ddof: float = 0, keepdims: bool = False
) -> Any:
    return np.sqrt(_var(a, axis, dtype, ddof=ddof, keepdims=keepdims))


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    is_matrix = x.ndim == 2 if axis is None else np.size(axis) == 2
    if is_matrix and ord not in (None, "fro"):
        raise NoRule(f"numpy.linalg.norm of a matrix with ord={ord!r}")
    rule = partial(layers.row_norm, order=2 if ord in (None, "fro") else ord)
    return reduction(rule, x, axis, keepdims=keepdims)


def _diff(a: Any, n: int = 1, axis: int = -1) -> Any:
    for _ in range(n):
        a = np.moveaxis(a, axis, 0)
        a = np.moveaxis(a[1:] != a[:-1] if a.dtype == bool else a[1:] - a[:-1], 0, axis)
    return a


def _einsum(subscripts: str, *operands: Any, optimize: Any = False) -> TrackedArray:
    if not isinstance(subscripts, str):
        raise NoRule("numpy.einsum with lists of axes", "Write the subscripts as a string")
    return wrap(einsum.einsum(subscripts, [unwrap(x) for x in operands]), *operands)


def _tensordot(a: Any, b: Any, axes: Any = 2) -> TrackedArray:
    first, second = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    pairs = zip(np.atleast_1d(first).tolist(), np.atleast_1d(second).tolist(), strict=True)
    return wrap(einsum.tensordot(unwrap(a), unwrap(b), list(pairs)), a, b)


def _dot(a: Any, b: Any) -> Any:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return np.multiply(a, b)
    return _tensordot(a, b, (-1, -min(2, np.ndim(b))))


def _cross(a: Any, b: Any) -> Any:
    if np.shape(a)[-1] != 3 or np.shape(b)[-1] != 3:
        raise ValueError("numpy.cross needs vectors of three elements")
    return np.roll(a, -1, -1) * np.roll(b, 1, -1) - np.roll(a, 1, -1) * np.roll(b, -1, -1)


def _sliding(function: Callable[..., Any], default: str, a: Any, v: Any, mode: str = "") -> Any:
    contract = partial(function, mode=mode or default)
    if unwrap(a).is_floating or unwrap(v).is_floating:
        return wrap(products.contraction(contract, unwrap(a), unwrap(v)), a, v)
    return wrap(constant(contract(np.asarray(a), np.asarray(v))))


def _sort(
    rule: reductions.RowRule,
    a: TrackedArray,
    axis: int = -1,
    kind: Any = None,
    *,
    stable: Any = None,
) -> Any:
    return wrap(reductions.along_axis(rule, a.tracked, axis), a)


def _of_values(function: Callable[..., Any], a: TrackedArray, *args: Any) -> Any:
    return function(a.tracked.value, *args)


_RULES: dict[str, Callable[..., Any]] = {
    **{name: partial(_move, name) for name in _MOVES.split()},
    **{name: partial(_split, name) for name in _SPLITS.split()},
    **{name: partial(_join, name) for name in _JOINS.split()},
    **{f.__name__: partial(_of_values, f) for f in (np.shape, np.ndim, np.size, np.iscomplexobj)},
    "pad": _pad,
    "full_like": _full_like,
    "zeros_like": partial(_filled_like, 0),
    "empty_like": partial(_filled_like, 0),
    "ones_like": partial(_filled_like, 1),
    "astype": TrackedArray.astype,
    "real": lambda a: a.real,
    "imag": lambda a: a.imag,
    "where": _where,
    "clip": _clip,
    "round": _round,
    "around": _round,
    "sum": partial(reduction, reductions.row_sum),
    "prod": partial(reduction, layers.row_product),
    "mean": partial(reduction, reductions.row_mean),
    "max": partial(reduction, reductions.row_max),
    "amax": partial(reduction, reductions.row_max),
    "min": partial(reduction, reductions.row_min),
    "amin": partial(reduction, reductions.row_min),
    "argmax": partial(reduction, reductions.row_argmax),
    "argmin": partial(reduction, reductions.row_argmin),
    "all": partial(reduction, REDUCTIONS["logical_and"]),
    "any": partial(reduction, REDUCTIONS["logical_or"]),
    "count_nonzero": partial(reduction, lambda x: reductions.row_sum(choices.truth(x))),
    "var": _var,
    "std": _std,
    "linalg.norm": _norm,
    "cumsum": partial(cumulative, reductions.row_cumsum),
    "cumprod": partial(cumulative, layers.row_cumprod),
    "diff": _diff,
    "sort": partial(_sort, reductions.row_sorted),
    "argsort": partial(_sort, reductions.row_argsort),
    "cross": _cross,
    "trace": lambda a, offset=0: np.diagonal(a, offset).sum(-1),
    "einsum": _einsum,
    "tensordot": _tensordot,
    "dot": _dot,
    "vdot": lambda a, b: _dot(np.conj(np.ravel(a)), np.ravel(b)),
    "inner": lambda a, b: _tensordot(a, b, (-1, -1)),
    "outer": lambda a, b: np.ravel(a)[:, None] * np.ravel(b),
    "convolve": partial(_sliding, np.convolve, "full"),
    "correlate": partial(_sliding, np.correlate, "valid"),
}
FUNCTIONS.update({f"numpy.{name}": rule for name, rule in _RULES.items()})
