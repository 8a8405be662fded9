"""Calls a NumPy reference."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from . import numpy_functions  # noqa: F401
from .formats import Arithmetic, wide_type
from .number import Tracked, argument, constant, declaring
from .numpy_array import TrackedArray, unwrap
from .numpy_types import NOT_IN_NUMPY, numpy_type, type_name
from .result import Given

Call = Callable[..., list[Any]]


def _call_with(call: Call, arguments: Sequence[Any], make: Callable[[Given], Any]) -> list[Any]:
    return call(*(make(x) if isinstance(x, Given) else x for x in arguments))


def _name(x: Any) -> str:
    return type_name(x.dtype if hasattr(x, "dtype") else type(x))


def run_tracked(call: Call, arguments: Sequence[Any]) -> list[tuple[Tracked, str]]:
    def make(x: Given) -> TrackedArray:
        return TrackedArray.holding(argument(x.values, x.dtype), x.dtype)

    return [(unwrap(y), _name(y)) for y in _call_with(call, arguments, make)]


def run_in_double(call: Call, arguments: Sequence[Any]) -> list[Tracked]:
    outputs = _call_with(call, arguments, lambda x: np.array(x.values, wide_type(x.dtype)))
    return [constant(y) for y in outputs]


def output_types(call: Call, arguments: Sequence[Any]) -> list[str]:
    """From a run in the kernel's types.

    NumPy lacks most 16-bit and 8-bit types, and is slow in float16, so tracked arrays stand in.
    If the reference cannot be tracked, float32 does.
    """
    given = [x.dtype for x in arguments if isinstance(x, Given)]
    if any(name in ("float16", *NOT_IN_NUMPY) for name in given):
        with suppress(Exception), declaring(Arithmetic(), given):
            return [name for _, name in run_tracked(call, arguments)]
    with np.errstate(all="ignore"):
        outputs = _call_with(call, arguments, lambda x: x.values.astype(numpy_type(x.dtype)))
    played = [name for name in given if name in NOT_IN_NUMPY and "float32" not in given]
    return [played[0] if played and _name(y) == "float32" else _name(y) for y in outputs]
