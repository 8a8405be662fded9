"""Attention and its gradients, by the formulas that fused kernels use.

Those kernels make the weights with an exponential that flushes subnormal results to zero.
The arrays have the shape (..., positions, features), with the same leading axes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .blocks import Assembly, Index, block_of, blockwise, several_blockwise, split
from .choices import where
from .elementwise import add, divide, exp, log, multiply, subtract
from .number import Tracked, flushing, source_of
from .products import matmul, transposed
from .reductions import row_max, row_sum

SCORES_AT_ONCE = 1 << 22  # which limits the memory
WHOLE = slice(None)


@dataclass(frozen=True)
class Attention:
    q: Tracked
    k: Tracked
    v: Tracked
    scale: float
    is_causal: bool
    mask: Tracked | None  # booleans that allow a key, or numbers that are added to the scores

    @flushing()
    def forward(self) -> Sequence[Tracked]:
        """The output, and the logarithm of each softmax's divisor."""

        def of_queries(index: Index) -> list[Tracked]:
            weights, logsumexp = several_blockwise(_weights, self._scores(index), whole_rows=True)
            return [matmul(weights, _part(self.v, (*index[:-1], WHOLE))), logsumexp]

        return _in_blocks(of_queries, self.q.shape[:-1], self.k.shape[-2])

    @flushing()
    def backward(self, d_out: Tracked, out: Tracked, logsumexp: Tracked) -> Sequence[Tracked]:
        """The gradients of q, k and v. The weights are made again, from the stored output."""
        stored = out.source if out.source and out.source.step else None
        along_output = blockwise(
            row_sum, multiply(d_out, replace(out, cast=stored)), whole_rows=True
        )

        def of_heads(heads: Index) -> list[Tracked]:
            part = partial(_part, index=(*heads, WHOLE))
            weights = exp(subtract(self._scores((*heads, WHOLE)), part(logsumexp)))
            d_weights = matmul(part(d_out), transposed(part(self.v)))
            d_scores = multiply(weights, subtract(d_weights, part(along_output)))
            return [
                multiply(matmul(d_scores, part(self.k)), self.scale),
                multiply(matmul(transposed(d_scores), part(self.q)), self.scale),
                matmul(transposed(weights), part(d_out)),
            ]

        return _in_blocks(of_heads, self.q.shape[:-2], self.q.shape[-2] * self.k.shape[-2])

    def _scores(self, index: Index) -> Tracked:
        keys = _part(self.k, (*index[:-1], WHOLE))
        scores = multiply(matmul(_part(self.q, index), transposed(keys)), self.scale)
        if self.mask:
            mask = _part(self.mask, index)
            scores = add(scores, mask) if mask.is_floating else where(mask, scores, -np.inf)
        if self.is_causal:
            queries = np.arange(self.q.shape[-2])[index[-1], None]
            scores = where(np.arange(keys.shape[-2]) <= queries, scores, -np.inf)
        return replace(scores, source=source_of(self.q, self.k))


def _part(x: Tracked, index: Index) -> Tracked:
    return x.map(partial(block_of, index=(*index, WHOLE)))


def _weights(scores: Tracked) -> list[Tracked]:
    """A query whose keys are all masked has the weights zero."""
    is_masked = np.isneginf(scores.value).all(-1, keepdims=True)
    top = where(is_masked, 0.0, row_max(scores))
    terms = exp(subtract(scores, top))
    total = where(is_masked, 1.0, row_sum(terms))
    return [divide(terms, total), add(top, log(total))]


def _in_blocks(
    compute: Callable[[Index], list[Tracked]], shape: tuple[int, ...], scores_of_each: int
) -> Sequence[Tracked]:
    if math.prod(shape) * scores_of_each <= SCORES_AT_ONCE or not shape:
        return compute((WHOLE,) * len(shape))
    assemblies: list[Assembly] = []
    for index in split(shape, max(1, SCORES_AT_ONCE // scores_of_each)):
        blocks = compute(index)
        assemblies = assemblies or [Assembly(shape + x.shape[len(shape) :], x) for x in blocks]
        for assembly, block in zip(assemblies, blocks, strict=True):
            assembly.put(index, block)
    return [assembly.result() for assembly in assemblies]
