"""The memory behind a reference's arrays, so that a write shows in every view of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .error import EXACT, Error, NoRule
from .formats import Array, format_of, widest
from .number import Tracked, precision_of, settled

View = Callable[[Array], Array]  # makes a view of a C-contiguous array of the memory's shape


class _Written(bytearray):
    """Marks the arrays that a memory writes into, which no other memory may share."""


def _writable(part: Array) -> Array:
    copy = np.ndarray(part.shape, part.dtype, _Written(part.nbytes))
    copy[...] = part
    return copy


def _is_written(part: Any) -> bool:
    while isinstance(part, np.ndarray):
        part = part.base
    return isinstance(part, _Written)


def _lasting(part: Array) -> Array:
    return part.copy() if _is_written(part) else np.asarray(part, order="C")


class Memory:
    """Holds a result, which may share arrays with others until the first write copies it."""

    def __init__(self, contents: Tracked, dtype: str) -> None:
        self.contents = contents.map(_lasting)
        self.dtype = dtype
        self.read_only_as: str | None = None  # set where a copy stands for a view

    def read(self, view: View) -> Tracked:
        """The result is valid until the next write."""
        return self.contents.map(view)

    def write(self, view: View, index: Any, new: Tracked) -> None:
        if self.read_only_as:
            raise NoRule(f"a write into {self.read_only_as}", "Build a new array")
        old, new = self.contents, new.map(_lasting)
        source = widest(old.source, new.source)
        cast = old.cast or (new.cast if new.cast is format_of(self.dtype) else None)
        if old.is_floating:
            if new.cast is None or new.cast is not cast:
                new = settled(new, precision_of(source))
            if old.source is None and old.cast is None:
                old = settled(old, precision_of(source))
        if old.error is EXACT and new.error is not EXACT:
            old = Tracked(old.value, Error(0.0, 0.0, 0.0))
        old = replace(old, addends=None)
        old = old.map(lambda part: part if _is_written(part) else _writable(part))
        value, error = old.value, old.error
        view(value)[index] = new.value
        if error is not EXACT:
            for whole, part in zip(error.parts, new.error.parts, strict=True):
                view(whole)[index] = part
        addends = None
        if new.addends and index is ... and view(value).size == value.size:  # as after +=
            addends = new.addends.map(lambda _: np.zeros(value.shape))
            view(addends.magnitude)[...] = new.addends.magnitude
        self.contents = Tracked(value, error, source, cast, addends)
