"""Runs a rule on blocks that fit in a core's cache, on all cores."""

from __future__ import annotations

import contextvars
import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from .error import EXACT, Error
from .formats import Array
from .number import Tracked

BLOCK_ELEMENTS = 1 << 16

Index = tuple[slice, ...]
_is_in_block = contextvars.ContextVar("is in a block", default=False)


def split(shape: Sequence[int], elements: int) -> Iterator[Index]:
    """Covers an array with blocks of about this many elements."""
    axis = next(k for k in range(len(shape)) if math.prod(shape[k + 1 :]) <= elements)
    step = elements // math.prod(shape[axis + 1 :])
    rest = (slice(None),) * (len(shape) - axis - 1)
    for outer in np.ndindex(*shape[:axis]):
        for first in range(0, shape[axis], step):
            yield (*(slice(k, k + 1) for k in outer), slice(first, first + step), *rest)


def block_of(array: Array, index: Index) -> Array:
    """The part of an array that is broadcast to the block."""
    own = zip(index[len(index) - array.ndim :], array.shape, strict=True)
    parts = tuple(slice(None) if extent == 1 else part for part, extent in own)
    return array[parts] if parts else array


class Assembly:
    """Collects the blocks of a result."""

    def __init__(self, shape: tuple[int, ...], first: Tracked) -> None:
        self._first = first
        self._value = np.empty(shape, first.value.dtype)
        self._error = Error(np.zeros(shape), np.zeros(shape), np.zeros(shape))
        self._is_exact = True
        self._addends = first.addends and first.addends.map(lambda _: np.zeros(shape))

    def put(self, index: Index, block: Tracked) -> None:
        self._value[index] = block.value
        if self._addends and block.addends:
            self._addends.magnitude[index] = block.addends.magnitude
        if block.error is not EXACT:
            self._is_exact = False
            for whole, part in zip(self._error.parts, block.error.parts, strict=True):
                whole[index] = part

    def result(self) -> Tracked:
        error = EXACT if self._is_exact else self._error
        return Tracked(self._value, error, self._first.source, self._first.cast, self._addends)


def several_blockwise(
    rule: Callable[..., Sequence[Tracked]], *operands: Tracked, whole_rows: bool = False
) -> Sequence[Tracked]:
    """The operands are broadcast. With `whole_rows`, the last axis is never split."""
    shape = np.broadcast_shapes(*(x.shape for x in operands))
    outer = shape[:-1] if whole_rows else shape
    if math.prod(shape) <= BLOCK_ELEMENTS or math.prod(outer) == 1 or _is_in_block.get():
        return rule(*operands)
    row = (slice(None),) if whole_rows else ()
    per_block = max(1, BLOCK_ELEMENTS // math.prod(shape[len(outer) :]))
    first, *others = (index + row for index in split(outer, per_block))

    def compute(index: Index) -> Sequence[Tracked]:
        _is_in_block.set(True)
        with np.errstate(all="ignore"):
            return rule(*(x.map(partial(block_of, index=index)) for x in operands))

    def store(index: Index, blocks: Sequence[Tracked]) -> None:
        for assembly, block in zip(assemblies, blocks, strict=True):
            assembly.put(index, block)

    def work(index: Index) -> None:
        store(index, context.copy().run(compute, index))

    context = contextvars.copy_context()
    blocks = context.copy().run(compute, first)
    assemblies = [Assembly(outer + block.shape[len(outer) :], block) for block in blocks]
    store(first, blocks)
    with ThreadPoolExecutor(min(16, len(os.sched_getaffinity(0)))) as pool:
        list(pool.map(work, others))
    return [assembly.result() for assembly in assemblies]


def blockwise(rule: Callable[..., Tracked], *operands: Any, whole_rows: bool = False) -> Tracked:
    return several_blockwise(lambda *blocks: [rule(*blocks)], *operands, whole_rows=whole_rows)[0]
