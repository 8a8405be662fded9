"""States a reference's results to the engine, as gh::Reference does in C++."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from . import abi
from .elements import host_memory, is_integer, wide_type
from .layout import Layout
from .tracked import Bounds
from .tracked.blocks import BLOCK_ELEMENTS, split
from .tracked.error import DEVIATIONS

LIKELY_ERROR = np.dtype([("bias", np.float32), ("scale", np.float32)])


class Expectation:
    """The engine's arrays for one output. `tolerance` is the rtol and atol that a user chose."""

    def __init__(
        self,
        arrays: abi.Expected,
        layout: Layout,
        input_set: int,
        tolerance: tuple[float, float] | None,
    ) -> None:
        self.layout = layout
        self.input_set = input_set
        self.tolerance = tolerance
        self.rule = layout.on_host(arrays.rule, np.uint8)
        self.value = layout.on_host(arrays.value, wide_type(layout.dtype))
        if not is_integer(layout.dtype):
            self.allowed = layout.on_host(arrays.allowed, np.float64)
            self.likely = layout.on_host(arrays.likely, LIKELY_ERROR)
        if layout.pitch is None:
            host_memory(arrays.rule, layout.count, np.uint8)[:] = abi.RULE_UNTOUCHED

    def state(self, bounds: Bounds) -> None:
        if math.prod(self.layout.shape) <= BLOCK_ELEMENTS:
            self.state_block(..., bounds)
            return

        def state_part(index: Any) -> None:
            self.state_block(index, Bounds(*(part[index] for part in bounds)))

        with ThreadPoolExecutor(min(16, len(os.sched_getaffinity(0)))) as pool:
            list(pool.map(state_part, split(self.layout.shape, BLOCK_ELEMENTS)))

    def state_block(self, index: Any, bounds: Bounds) -> None:
        self.value[index] = bounds.value
        with np.errstate(all="ignore"):
            self.rule[index] = abi.RULE_VALUE | self.state_tolerance(index, bounds)
        np.copyto(self.rule[index], abi.RULE_VALUE | abi.RULE_UNDECIDED, where=bounds.undecided)

    def state_tolerance(self, index: Any, bounds: Bounds) -> int:
        """Returns the bits of the rule."""
        if is_integer(self.layout.dtype):
            return abi.RULE_SAME_BITS
        if self.tolerance:
            rtol, atol = self.tolerance
            self.allowed[index] = atol + rtol * np.abs(bounds.value)
            return abi.RULE_ALLOWED
        worst = bounds.worst
        # The engine holds nearly equal inputs to the worst case alone, which would hide a variance
        # made in one pass. These are random around their mean, and the sums allow for the mean.
        if self.input_set == abi.SET_SHIFTED:
            worst = np.fmin(worst, bounds.bias + DEVIATIONS * bounds.scale)
        self.allowed[index] = worst
        self.likely["bias"][index] = np.fmin(bounds.bias / worst, 1)
        self.likely["scale"][index] = np.fmin(bounds.scale / worst, 1)
        return abi.RULE_ALLOWED | abi.RULE_STATISTICAL
