"""The array that a NumPy reference computes with."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from . import choices, elementwise, reductions
from .error import NoRule
from .formats import Array, format_of
from .memory import Memory, View
from .number import Tracked, constant, moved
from .numpy_types import numpy_type, result_type, type_name
from .numpy_ufuncs import REDUCTIONS, UFUNCS

# numpy_functions.py fills it, with the names of NumPy's functions.
FUNCTIONS: dict[str, Callable[..., Any]] = {}

_METHODS = frozenset(
    """all any argmax argmin argsort clip conj conjugate copy cumprod cumsum diagonal dot max mean
    min prod ravel repeat round squeeze std sum swapaxes take trace var""".split()  # noqa: SIM905
)
_PLAIN_ARRAY_ADVICE = (
    "A plain array carries no error. Make the array with np.zeros_like(x, shape=...), or join "
    "the parts with np.stack"
)


class TrackedArray(np.lib.mixins.NDArrayOperatorsMixin):
    """A view of a `Memory`. It is no ndarray, so NumPy cannot read it without asking."""

    def __init__(self, memory: Memory, view: View = np.asarray) -> None:
        self._memory = memory
        self._view = view

    @staticmethod
    def holding(x: Tracked, dtype: str) -> TrackedArray:
        return TrackedArray(Memory(choices.converted(x, dtype), dtype))

    @property
    def tracked(self) -> Tracked:
        return self._memory.read(self._view)

    def rearranged(self, move: View) -> TrackedArray:
        """A view where NumPy makes a view, and otherwise a copy."""
        values = self._view(self._memory.contents.value)
        new = move(values)
        if isinstance(new, np.ndarray) and np.may_share_memory(new, values):
            return TrackedArray(self._memory, lambda part: move(self._view(part)))
        return self.holding(self.tracked.map(move), self._memory.dtype)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._view(self._memory.contents.value).shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return numpy_type(self._memory.dtype)

    @property
    def T(self) -> TrackedArray:  # noqa: N802
        return self.transpose()

    @property
    def mT(self) -> TrackedArray:  # noqa: N802
        return self.rearranged(lambda part: part.swapaxes(-1, -2))

    @property
    def real(self) -> TrackedArray:
        return self._part(elementwise.real) if self.tracked.is_complex else self

    @property
    def imag(self) -> TrackedArray:
        return self._part(elementwise.imag)

    def _part(self, take: elementwise.Operation) -> TrackedArray:
        part = wrap(take(self.tracked), self)
        for both in (self, part):
            both._memory.read_only_as = "memory that has a real and a complex view"
        return part

    def reshape(self, *shape: Any, **options: Any) -> TrackedArray:
        return self.rearranged(lambda part: part.reshape(*shape, **options))

    def transpose(self, *axes: Any) -> TrackedArray:
        return self.rearranged(lambda part: part.transpose(*axes))

    def flatten(self) -> TrackedArray:
        return self.rearranged(np.ndarray.flatten)

    def astype(self, dtype: Any, copy: bool = True) -> TrackedArray:
        name = type_name(dtype)
        if name == self._memory.dtype and not copy:
            return self
        return self.holding(choices.cast(self.tracked, self._memory.dtype, name), name)

    def fill(self, value: Any) -> None:
        self[...] = value

    def item(self) -> Any:
        return self.tracked.decided_value("item()").item()

    def tolist(self) -> Any:
        return self.tracked.decided_value("tolist()").tolist()

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS:
            return partial(getattr(np, name), self)
        if not name.startswith("_") and hasattr(np.ndarray, name):
            raise NoRule(f"ndarray.{name}")
        raise AttributeError(f"an array has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise NoRule(f"an assignment to ndarray.{name}", "Build a new array")
        super().__setattr__(name, value)

    def __getitem__(self, index: Any) -> TrackedArray:
        plain, is_undecided = plain_index(index)
        picked = self.rearranged(lambda part: part[plain])
        return wrap(picked.tracked.undecided_where(True), picked) if is_undecided else picked

    def __setitem__(self, index: Any, value: Any) -> None:
        dtype = self._memory.dtype
        is_mask = isinstance(index, TrackedArray) and index.dtype == bool
        if is_mask and index.shape == self.shape and np.ndim(value) == 0:
            index, value = ..., choices.where(index.tracked, unwrap(value), self.tracked)
        plain, is_undecided = plain_index(index)
        new = choices.converted(unwrap(value), dtype)
        self._memory.write(self._view, plain, new)
        if is_undecided:
            self._memory.write(self._view, ..., self.tracked.undecided_where(True))

    def __copy__(self, _memo: Any = None) -> TrackedArray:
        return self.rearranged(np.copy)

    __deepcopy__ = __copy__

    def __len__(self) -> int:
        return len(self.tracked.value)

    def __iter__(self) -> Iterator[TrackedArray]:
        return (self[k] for k in range(len(self)))

    def __bool__(self) -> bool:
        return bool(choices.truth(self.tracked).decided_value("a Python condition"))

    def __index__(self) -> int:
        return self.tracked.decided_value("int()").__index__()

    def __int__(self) -> int:
        return int(self.tracked.decided_value("int()"))

    def __float__(self) -> float:
        if self.tracked.is_floating:
            raise NoRule("float(), or a write into a plain array", _PLAIN_ARRAY_ADVICE)
        return float(int(self))

    def __complex__(self) -> complex:
        return complex(float(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if self.tracked.is_floating or (dtype is not None and format_of(type_name(dtype))):
            raise NoRule("np.asarray, np.array or a write into a plain array", _PLAIN_ARRAY_ADVICE)
        return np.array(self.tracked.decided_value("np.asarray"), dtype)

    def __repr__(self) -> str:
        return f"TrackedArray({self.tracked.value}, dtype={self._memory.dtype})"

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        name = f"{function.__module__}.{function.__name__}"
        if name not in FUNCTIONS:
            raise NoRule(name)
        options = dict(kwargs)
        out = options.pop("out", None)
        return _written_to(out, call_rule(name, FUNCTIONS[name], args, options))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        (out, *more) = options.pop("out", (None,))
        name = f"numpy.{ufunc.__name__}" + ("" if method == "__call__" else f".{method}")
        if more or method not in _UFUNC_METHODS:
            raise NoRule(name)
        return _written_to(out, call_rule(name, _UFUNC_METHODS[method], (ufunc, *inputs), options))


def call_rule(name: str, rule: Callable[..., Any], args: Any, options: dict[str, Any]) -> Any:
    """An option that the rule does not take would change the result, so it is refused."""
    try:
        inspect.signature(rule).bind(*args, **options)
    except TypeError as error:
        raise NoRule(f"{name} with these arguments ({error})") from None
    return rule(*args, **options)


def unwrap(x: Any) -> Tracked:
    if isinstance(x, TrackedArray):
        return x.tracked
    if isinstance(x, list | tuple) and any(isinstance(item, TrackedArray) for item in x):
        return moved(lambda *parts: np.stack(parts), *map(unwrap, x))
    return constant(x)


def wrap(result: Tracked, *operands: Any) -> TrackedArray:
    return TrackedArray.holding(result, result_type(result, operands))


def plain_index(index: Any) -> tuple[Any, bool]:
    """Also says whether some index is undecided. Then any element may be the one that it picks."""
    if isinstance(index, tuple):
        parts = [plain_index(part) for part in index]
        return tuple(part for part, _ in parts), any(is_undecided for _, is_undecided in parts)
    if isinstance(index, TrackedArray):
        return index.tracked.value, bool(np.any(index.tracked.undecided))
    return index, False


def _written_to(out: Any, result: Any) -> Any:
    if out is None:
        return result
    if not isinstance(out, TrackedArray):
        raise NoRule("out= or an operator such as += on a plain array", _PLAIN_ARRAY_ADVICE)
    out[...] = result
    return out


def _gives_integers(ufunc: np.ufunc, inputs: tuple[Any, ...]) -> bool:
    if any(unwrap(x).is_floating for x in inputs):
        return False
    kinds = (int if type(x) is int else unwrap(x).value.dtype for x in inputs)
    return bool(ufunc.resolve_dtypes((*kinds, None))[-1].kind in "biu")


def _call(ufunc: np.ufunc, *inputs: Any, dtype: Any = None) -> TrackedArray:
    operands = [unwrap(x) for x in inputs]
    if dtype is None and ufunc.signature is None and _gives_integers(ufunc, inputs):
        values = (x if type(x) is int else unwrap(x).value for x in inputs)
        return wrap(Tracked(ufunc(*values)).undecided_where(elementwise.any_undecided(*operands)))
    if ufunc.__name__ not in UFUNCS:
        raise NoRule(f"the ufunc {ufunc.__name__}")
    if dtype is not None and format_of(type_name(dtype)) is None:
        operands = [choices.converted(x, type_name(dtype)) for x in operands]
        if ufunc.signature is None:
            return wrap(choices.exactly(ufunc, *operands))
    result = wrap(UFUNCS[ufunc.__name__](*operands), *inputs)
    return result if dtype is None else result.astype(dtype)


def reduction(
    rule: reductions.RowRule, a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False
) -> TrackedArray:
    x = unwrap(a) if dtype is None else choices.converted(unwrap(a), type_name(dtype))
    result = wrap(reductions.reduce_axes(rule, x, axis, keepdims), a)
    return result if dtype is None else result.astype(dtype)


def cumulative(
    rule: reductions.RowRule, a: Any, axis: int | None = None, dtype: Any = None
) -> TrackedArray:
    x = unwrap(a) if dtype is None else choices.converted(unwrap(a), type_name(dtype))
    x = x.map(np.ravel) if axis is None else x
    result = wrap(reductions.along_axis(rule, x, axis or 0), a)
    return result if dtype is None else result.astype(dtype)


def _reduce(
    ufunc: np.ufunc, a: Any, axis: Any = 0, dtype: Any = None, keepdims: bool = False
) -> TrackedArray:
    if ufunc.__name__ not in REDUCTIONS:
        raise NoRule(f"numpy.{ufunc.__name__}.reduce")
    return reduction(REDUCTIONS[ufunc.__name__], a, axis, dtype, keepdims=keepdims)


def _accumulate(ufunc: np.ufunc, a: Any, axis: int = 0, dtype: Any = None) -> TrackedArray:
    if ufunc is np.add:
        return cumulative(reductions.row_cumsum, a, axis, dtype)
    x = unwrap(a)
    if ufunc not in (np.maximum, np.minimum) or dtype is not None or x.cast:
        raise NoRule(f"numpy.{ufunc.__name__}.accumulate")
    error = x.error.map(partial(np.maximum.accumulate, axis=axis))
    return wrap(Tracked(ufunc.accumulate(x.value, axis), error, x.source), a)


def _outer(ufunc: np.ufunc, a: Any, b: Any) -> TrackedArray:
    return _call(ufunc, np.reshape(a, np.shape(a) + (1,) * np.ndim(b)), b)


def _at(ufunc: np.ufunc, a: Any, index: Any, b: Any) -> None:
    if ufunc is not np.add or not isinstance(a, TrackedArray):
        raise NoRule(f"numpy.{ufunc.__name__}.at on this array", _PLAIN_ARRAY_ADVICE)
    plain, is_undecided = plain_index(index)

    def add_up(start: Array, terms: Array) -> Array:
        total = start.copy()
        np.add.at(total, plain, terms)
        return total

    rule = reductions.scattered_sum if a.tracked.is_floating else moved
    a[...] = rule(add_up, a.tracked, unwrap(b)).undecided_where(is_undecided)


_UFUNC_METHODS: dict[str, Callable[..., Any]] = {
    "__call__": _call,
    "reduce": _reduce,
    "accumulate": _accumulate,
    "outer": _outer,
    "at": _at,
}
