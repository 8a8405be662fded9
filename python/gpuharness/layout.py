"""How an array with any strides lies in one of the harness's row-major buffers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .elements import host_memory, storage_type


def row_major_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


@dataclass(frozen=True)
class Layout:
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    offset: int = 0  # the elements by which it misses a 16-byte boundary

    @classmethod
    def row_major(cls, dtype: str, shape: Sequence[int]) -> "Layout":
        return cls(dtype, tuple(shape), row_major_strides(shape))

    @property
    def element_bytes(self) -> int:
        return storage_type(self.dtype).itemsize

    @cached_property
    def pitch(self) -> int | None:
        """The distance between rows, if the array is row-major but for padding after each row."""
        if not self.shape:
            return 1
        row = self.shape[-1]
        for pitch in (row, max((row, *self.strides[-2:-1]))):
            usual = row_major_strides((*self.shape[:-1], pitch))
            axes = zip(self.shape, self.strides, usual, strict=True)
            if 0 in self.shape or all(n == 1 or own == other for n, own, other in axes):
                return pitch
        return None

    @property
    def is_row_major(self) -> bool:
        return self.extents == self.shape and self.pitch is not None

    @cached_property
    def extents(self) -> tuple[int, ...]:
        """The buffer's shape. Unless the array has a pitch, it is flat, and spans any gaps."""
        if self.pitch is None:
            axes = zip(self.shape, self.strides, strict=True)
            return (1 + sum((n - 1) * abs(stride) for n, stride in axes),)
        return (*self.shape[:-1], self.pitch) if self.shape else ()

    @property
    def padding(self) -> int:
        return self.pitch - self.shape[-1] if self.pitch and self.shape else 0

    @property
    def count(self) -> int:
        """The elements of the buffer."""
        return math.prod(self.extents)

    @property
    def first(self) -> int:
        """Where the array's first element lies in the buffer. Negative strides move it."""
        axes = zip(self.shape, self.strides, strict=True)
        return sum((1 - n) * stride for n, stride in axes if stride < 0 < n)

    def on_host(self, address: int | None, dtype: DTypeLike | None = None) -> NDArray[Any]:
        """A view of host memory that has an entry of this type for each element of the buffer."""
        entry = storage_type(self.dtype) if dtype is None else np.dtype(dtype)
        memory = host_memory(address, self.count, entry)
        strides = [stride * entry.itemsize for stride in self.strides]
        return np.ndarray(self.shape, entry, memory, self.first * entry.itemsize, strides)

    def __str__(self) -> str:
        """As it appears in a case's id: "float32:64x10", then any unusual strides and offset."""
        text = f"{self.dtype}:{'x'.join(map(str, self.shape)) or 'scalar'}"
        if not self.is_row_major:
            text += ":strides" + "x".join(map(str, self.strides))
        return text + (f"+{self.offset}" if self.offset else "")
