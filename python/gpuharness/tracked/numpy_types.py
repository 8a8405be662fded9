"""The type that NumPy would give a result, also for the formats that NumPy itself lacks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from .formats import COMPLEX_PARTS
from .number import Tracked

NOT_IN_NUMPY = ("bfloat16", "float8_e4m3fn", "float8_e5m2")


def numpy_type(name: str) -> np.dtype[Any]:
    """A format that NumPy lacks is a float32 that remembers its name."""
    if name in NOT_IN_NUMPY:
        return np.dtype(np.float32, metadata={"format": name})
    return np.dtype(name)


def type_name(dtype: Any) -> str:
    if isinstance(dtype, str) and dtype in NOT_IN_NUMPY:
        return dtype
    described = np.dtype(dtype)
    return str((described.metadata or {}).get("format", described.name))


def result_type(result: Tracked, operands: Iterable[Any]) -> str:
    """The formats that NumPy lacks are promoted as float16 is."""
    if not result.is_floating:
        return result.value.dtype.name
    kinds: list[Any] = []
    names = set()
    for x in operands:
        if type(x) in (bool, int, float, complex):
            kinds.append(x)
        else:
            name = type_name(x.dtype if hasattr(x, "dtype") else np.asarray(x).dtype)
            names.add(name)
            kinds.append(np.dtype("float16" if name in NOT_IN_NUMPY else name))
    name = np.result_type(*kinds, 1j if result.is_complex else 1.0).name
    if name == "float16":
        narrow = names & {"float16", *NOT_IN_NUMPY}
        return narrow.pop() if len(narrow) == 1 else "float32"
    return name if result.is_complex else COMPLEX_PARTS.get(name, name)
