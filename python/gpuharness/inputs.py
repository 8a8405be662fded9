"""Fills a problem's inputs. The engine draws the random values, and makes the input sets."""

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import abi
from .arguments import Distribution, Input, uniform
from .buffers import Buffer
from .elements import DTYPES, is_integer, wide_type, widened
from .library import library


def draw(call: abi.Generate, buffer: Buffer, values: Distribution | None) -> None:
    named = (values.name.encode(), values.a, values.b) if values else (None, 0, 0)
    error = abi.Error()
    code = DTYPES.index(buffer.layout.dtype)
    if library().gpuharness_fill(call, buffer.index, code, buffer.layout.count, *named, error):
        raise ValueError(error.message.decode())


def like_example(stored: NDArray[Any], dtype: str) -> Distribution:
    values = widened(stored, dtype).real
    finite = values[np.isfinite(values)]
    return uniform(finite.min(), finite.max()) if finite.size else uniform(-1, 1)


def fill(call: abi.Generate, buffer: Buffer, source: Input) -> None:
    layout = buffer.layout
    if source.example is None or source.values is not None:
        draw(call, buffer, source.values)
        return
    # Other integers might not be valid indices, so a decoy launch keeps those of the example.
    varies = not source.is_constant and not is_integer(layout.dtype)
    if varies and library().gpuharness_is_decoy(ctypes.byref(call)):
        draw(call, buffer, like_example(source.example.stored, layout.dtype))
        return
    address = call.buffers[buffer.index]
    if layout.pitch is None:
        ctypes.memset(address, 0x3C, layout.count * layout.element_bytes)  # the gaps are not zero
    layout.on_host(address)[...] = source.example.stored
    call.filled[buffer.index] = 1
    if varies:
        call.vary(call.context, buffer.index, -math.inf, math.inf, 0)


def stand_in(source: Input) -> NDArray[Any]:
    """Values in the input's range, on which the reference can show the shapes of its results."""
    layout, values = source.layout, source.values
    if source.example is not None and values is None:
        return widened(source.example.stored, layout.dtype)
    low, high = (values.a, values.b) if values and values.name != "normal" else (0, 1)
    if is_integer(layout.dtype):
        return np.full(layout.shape, min(max(1, low), high), layout.dtype)
    drawn = np.random.default_rng(0).uniform(low, high, layout.shape)
    return np.asarray(drawn, wide_type(layout.dtype))
