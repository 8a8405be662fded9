"""Einstein sums, as matrix products from left to right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from . import choices, elementwise, products, reductions
from .number import Tracked

Labels = list[str]  # one for each axis


def _arranged(x: Tracked, labels: Labels, *groups: Labels) -> Tracked:
    """Gives each group of labels one axis."""
    extent = dict(zip(labels, x.shape, strict=True))
    order = [labels.index(label) for group in groups for label in group]
    shape = [math.prod(extent[label] for label in group) for group in groups]
    return x.map(lambda part: part.transpose(order).reshape(shape))


def _only(x: Tracked, labels: Labels, wanted: Labels) -> tuple[Tracked, Labels]:
    """Takes the diagonals of repeated labels, and sums over the labels that are not wanted."""
    for label in dict.fromkeys(labels):
        while labels.count(label) > 1:
            first = labels.index(label)
            second = labels.index(label, first + 1)
            x = x.map(partial(np.diagonal, axis1=first, axis2=second))
            labels = [*labels[:first], *labels[first + 1 : second], *labels[second + 1 :], label]
    summed = [k for k, label in enumerate(labels) if label not in wanted]
    if summed:
        x = reductions.reduce_axes(reductions.row_sum, x, summed)
    return x, [label for label in labels if label in wanted]


def _pair(
    a: Tracked, of_a: Labels, b: Tracked, of_b: Labels, wanted: Labels
) -> tuple[Tracked, Labels]:
    a, of_a = _only(a, of_a, wanted + of_b)
    b, of_b = _only(b, of_b, wanted + of_a)
    extent = dict(zip(of_a, a.shape, strict=True))
    for label, n in zip(of_b, b.shape, strict=True):
        (extent[label],) = np.broadcast_shapes(extent.get(label, 1), n)
    a = a.map(lambda part: np.broadcast_to(part, [extent[label] for label in of_a]))
    b = b.map(lambda part: np.broadcast_to(part, [extent[label] for label in of_b]))
    batch = [label for label in of_a if label in of_b and label in wanted]
    summed = [label for label in of_a if label not in wanted]
    rows = [label for label in of_a if label not in of_b]
    columns = [label for label in of_b if label not in of_a]
    left = _arranged(a, of_a, batch, rows, summed)
    right = _arranged(b, of_b, batch, summed, columns)
    if summed:
        product = products.matmul(left, right)
    elif a.is_floating or b.is_floating:
        product = elementwise.multiply(left, right)
    else:
        product = choices.exactly(np.multiply, left, right)
    labels = batch + rows + columns
    return product.map(lambda part: part.reshape([extent[label] for label in labels])), labels


def _contracted(operands: Sequence[Tracked], inputs: list[Labels], output: Labels) -> Tracked:
    x, labels = operands[0], inputs[0]
    for k in range(1, len(operands)):
        later = [label for each in inputs[k + 1 :] for label in each]
        x, labels = _pair(x, labels, operands[k], inputs[k], output + later)
    x, labels = _only(x, labels, output)
    return _arranged(x, labels, *([label] for label in output))


def _labels(subscripts: str, rank: int) -> Labels:
    """The axes that "..." stands for are numbered from the right, as broadcasting aligns them."""
    before, dots, after = subscripts.partition("...")
    unnamed = rank - len(before) - len(after) if dots else 0
    return [*before, *(f".{k}" for k in range(unnamed, 0, -1)), *after]


def einsum(subscripts: str, operands: Sequence[Tracked]) -> Tracked:
    # NumPy checks the subscripts and the ranks, on arrays of one element.
    rank = np.ndim(np.einsum(subscripts, *(np.ones((1,) * len(x.shape)) for x in operands)))
    left, arrow, right = subscripts.replace(" ", "").partition("->")
    if not arrow:
        right = "..." + "".join(sorted(c for c in left if c.isalpha() and left.count(c) == 1))
    inputs = [_labels(s, len(x.shape)) for s, x in zip(left.split(","), operands, strict=True)]
    return _contracted(operands, inputs, _labels(right, rank))


def tensordot(a: Tracked, b: Tracked, pairs: Sequence[tuple[int, int]]) -> Tracked:
    of_a, of_b = [f"a{k}" for k in range(len(a.shape))], [f"b{k}" for k in range(len(b.shape))]
    for first, second in pairs:
        if a.shape[first] != b.shape[second]:
            raise ValueError(f"axis {first} of {a.shape} differs from axis {second} of {b.shape}")
        of_b[second] = of_a[first]
    output = [label for label in of_a + of_b if (label in of_a) != (label in of_b)]
    return _contracted([a, b], [of_a, of_b], output)
