"""States a reference's results to the engine, as gh::Reference does in C++."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import abi
from .elements import host_memory, is_integer, wide_type
from .layout import Layout
from .tracked import Bounds

DEVIATIONS = 8  # as in gh::ErrorBound
LIKELY_ERROR = np.dtype([("bias", np.float32), ("scale", np.float32)])


def state_values(expected: abi.Expected, layout: Layout, bounds: Bounds, rule: int) -> None:
    if layout.pitch is None:
        host_memory(expected.rule, layout.count, np.uint8)[:] = abi.RULE_UNTOUCHED
    layout.on_host(expected.value, wide_type(layout.dtype))[...] = bounds.value
    rules = layout.on_host(expected.rule, np.uint8)
    rules[...] = abi.RULE_VALUE | (abi.RULE_SAME_BITS if is_integer(layout.dtype) else rule)
    np.copyto(rules, abi.RULE_VALUE | abi.RULE_UNDECIDED, where=bounds.undecided)


def state_tracked(expected: abi.Expected, layout: Layout, bounds: Bounds, input_set: int) -> None:
    state_values(expected, layout, bounds, abi.RULE_ALLOWED | abi.RULE_STATISTICAL)
    if is_integer(layout.dtype):
        return
    worst: NDArray[Any] = bounds.worst
    likely = layout.on_host(expected.likely, LIKELY_ERROR)
    with np.errstate(all="ignore"):
        # The engine holds nearly equal inputs to the worst case alone, which would hide a variance
        # made in one pass. These are random around their mean, and the sums allow for the mean.
        if input_set == abi.SET_SHIFTED:
            worst = np.fmin(worst, bounds.bias + DEVIATIONS * bounds.scale)
        np.fmin(bounds.bias / worst, 1, out=likely["bias"])
        np.fmin(bounds.scale / worst, 1, out=likely["scale"])
    layout.on_host(expected.allowed, np.float64)[...] = worst


def state_chosen(
    expected: abi.Expected, layout: Layout, bounds: Bounds, rtol: float, atol: float
) -> None:
    state_values(expected, layout, bounds, abi.RULE_ALLOWED)
    if not is_integer(layout.dtype):
        with np.errstate(all="ignore"):
            layout.on_host(expected.allowed, np.float64)[...] = atol + rtol * np.abs(bounds.value)
