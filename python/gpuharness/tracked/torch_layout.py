"""The ATen operations that make constants, move elements, or add them up where an index says."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from . import choices, elementwise
from .error import NoRule
from .formats import Array
from .number import Tracked, constant, moved
from .reductions import scattered_sum
from .torch_tensor import TrackedTensor, as_tensor, is_floating, tracked, type_name, wide_dtype

aten = torch.ops.aten

# The value that each fills its result with, or the position of the argument that holds it.
_ZEROED = """empty empty_like empty_permuted empty_strided new_empty new_empty_strided new_zeros
    zeros zeros_like _efficientzerotensor"""
_FILLED_WITH = dict.fromkeys(_ZEROED.split(), 0)
_FILLED_WITH |= {"ones": 1, "ones_like": 1, "new_ones": 1}
_FILLED_FROM = {"scalar_tensor": 0, "full": 1, "full_like": 1, "new_full": 2}
FACTORIES = {
    *_FILLED_WITH,
    *_FILLED_FROM,
    "arange",
    "linspace",
    "eye",
    "tril_indices",
    "triu_indices",
}


def make(func: Any, layout: torch.Tensor, args: Any, options: dict[str, Any]) -> TrackedTensor:
    name = func.overloadpacket.__name__
    if name in _FILLED_WITH or name in _FILLED_FROM:
        value = _FILLED_WITH[name] if name in _FILLED_WITH else args[_FILLED_FROM[name]]
        values = np.full(tuple(layout.shape), value)
    else:
        values = func(
            *args, **options | {"dtype": wide_dtype(layout.dtype), "device": "cpu"}
        ).numpy()
    return TrackedTensor.holding(Tracked(values), layout.dtype)


def _complex_view(take: Callable[[Tracked], Tracked], x: torch.Tensor) -> TrackedTensor:
    result = take(tracked(x))
    is_double = x.dtype in (torch.float64, torch.complex128)
    real = torch.float64 if is_double else torch.float32
    copy = TrackedTensor.holding(result, real.to_complex() if result.is_complex else real)
    for both in (x, copy):
        if isinstance(both, TrackedTensor):
            both.memory.read_only_as = "memory that has a real and a complex view"
    return copy


def _as_pairs(z: Tracked) -> Tracked:
    return moved(lambda *parts: np.stack(parts, -1), elementwise.real(z), elementwise.imag(z))


def _from_pairs(x: Tracked) -> Tracked:
    return elementwise.to_complex(*(x.map(partial(np.take, indices=k, axis=-1)) for k in (0, 1)))


COMPLEX_VIEWS = {
    "view_as_real": partial(_complex_view, _as_pairs),
    "view_as_complex": partial(_complex_view, _from_pairs),
    "_conj": partial(_complex_view, elementwise.conjugate),
}

# The positions of the arguments whose elements each takes. Any other tensor is an index.
_FIRST_IS_DATA = """cat stack index _unsafe_index index_select gather take masked_select embedding
    flip roll rot90 repeat tril triu diag_embed constant_pad_nd im2col pixel_shuffle pixel_unshuffle
    reflection_pad1d reflection_pad2d reflection_pad3d replication_pad1d replication_pad2d
    replication_pad3d upsample_nearest1d upsample_nearest2d upsample_nearest3d slice_backward
    select_backward diagonal_backward"""
_MOVES = dict.fromkeys(_FIRST_IS_DATA.split(), (0,)) | {
    "scatter": (0, 3),
    "index_copy": (0, 3),
    "index_fill": (0, 3),
    "index_put": (0, 2),
    "_index_put_impl": (0, 2),
    "masked_scatter": (0, 2),
    "slice_scatter": (0, 1),
    "select_scatter": (0, 1),
    "diagonal_scatter": (0, 1),
}
_SUMS = dict.fromkeys(("embedding_dense_backward", "unfold_backward", "col2im"), (0,)) | {
    "scatter_add": (0, 3),
    "index_add": (0, 3),
}
DATA_MOVES: dict[str, tuple[int, ...]] = {**_MOVES, **_SUMS}


def move(func: Any, given: tuple[Any, ...], options: dict[str, Any]) -> TrackedTensor:
    """PyTorch applies the operation to the values, and to each part of their errors."""
    name, args = func.overloadpacket.__name__, list(given)
    scales = name == "embedding_dense_backward" and args[4]
    if scales or "reduce" in options or options.get("alpha", 1) != 1:
        raise NoRule(f"{func} with these options")
    positions = DATA_MOVES[name]
    dtype = reduce(torch.promote_types, (x.dtype for x in tree_leaves(args[0])))
    if name in ("scatter", "index_fill") and not isinstance(args[3], torch.Tensor):
        func = aten.scatter.src if name == "scatter" else aten.index_fill.int_Tensor
        filled = np.full(tuple(args[2].shape) if name == "scatter" else (), args[3])
        args[3] = TrackedTensor.holding(Tracked(filled), dtype)
    padding = args.pop(2) if name == "constant_pad_nd" and len(args) > 2 else 0
    data = [
        choices.converted(tracked(x), type_name(dtype))
        for k in positions
        for x in tree_leaves(args[k])
    ]
    indices: list[Tracked] = []

    def plain_index(x: torch.Tensor) -> torch.Tensor:
        indices.append(tracked(x))
        return as_tensor(indices[-1].value)

    for k, argument in enumerate(args):
        if k not in positions:
            args[k] = tree_map_only(torch.Tensor, plain_index, argument)

    def apply(*parts: Array) -> Any:
        remaining, own = iter(parts), list(args)
        for k in positions:
            own[k] = tree_map_only(torch.Tensor, lambda _: as_tensor(next(remaining)), args[k])
        return func(*own, **options).numpy()

    adds = name in _SUMS or ("index_put" in name and len(args) > 3 and args[3])
    result = (scattered_sum if adds and is_floating(dtype) else moved)(apply, *data)
    if padding != 0:
        result = choices.where(apply(np.ones(data[0].shape)) == 1, result, constant(padding))
    is_undecided = any(np.any(index.undecided) for index in indices)
    return TrackedTensor.holding(result.undecided_where(is_undecided), dtype)
