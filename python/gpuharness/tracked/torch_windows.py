"""Convolutions and pools. PyTorch slides the window over the values, and over their sizes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from .elementwise import divide
from .error import EXACT
from .formats import Array
from .number import Tracked, precision_of, settled
from .products import contraction
from .reductions import reduce_axes, row_sum, scattered_sum
from .torch_tensor import as_tensor

aten = torch.ops.aten


def convolution(x: Tracked, weight: Tracked, bias: Tracked | None, *geometry: Any) -> Tracked:
    def contract(a: Array, b: Array) -> Any:
        return aten.convolution(as_tensor(a), as_tensor(b), None, *geometry).numpy()

    by_channel = (-1,) + (1,) * (len(x.shape) - 2)
    return contraction(contract, x, weight, bias and bias.map(lambda b: b.reshape(by_channel)))


def convolution_backward(
    d_out: Tracked, x: Tracked, weight: Tracked, _bias_sizes: Any, *options: Any
) -> Sequence[Tracked | None]:
    *geometry, wanted = options

    def gradient(k: int, d: Array, inputs: Array, weights: Array) -> Any:
        tensors = map(as_tensor, (d, inputs, weights))
        only = [k == 0, k == 1, False]
        return aten.convolution_backward(*tensors, None, *geometry, only)[k].numpy()

    d_x = d_weight = d_bias = None
    if wanted[0]:
        d_x = contraction(lambda d, w: gradient(0, d, np.zeros(x.shape, d.dtype), w), d_out, weight)
    if wanted[1]:
        d_weight = contraction(
            lambda d, inputs: gradient(1, d, inputs, np.zeros(weight.shape, d.dtype)), d_out, x
        )
    if wanted[2]:
        d_bias = reduce_axes(row_sum, d_out, (0, *range(2, len(x.shape))))
    return d_x, d_weight, d_bias


def average_pool(x: Tracked, *geometry: Any) -> Tracked:
    def add_up(terms: Array) -> Any:
        return aten.avg_pool2d(as_tensor(terms), *geometry[:5], divisor_override=1).numpy()

    ones = np.ones(x.shape)
    divisors = np.rint(add_up(ones) / aten.avg_pool2d(as_tensor(ones), *geometry).numpy())
    return divide(scattered_sum(add_up, x), divisors)


def max_pool(x: Tracked, *geometry: Any) -> Sequence[Tracked]:
    """The indices of computed values are undecided."""

    def pool(part: Array) -> Any:
        return aten.max_pool2d_with_indices(as_tensor(part), *geometry)

    x = settled(x, precision_of(x.source))
    indices = Tracked(pool(x.value)[1].numpy()).undecided_where(x.error is not EXACT)
    return x.map(lambda part: pool(part)[0].numpy()), indices
