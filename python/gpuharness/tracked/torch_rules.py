"""The rule of each ATen operation that computes, by its name. Tensors arrive as `Tracked`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from . import choices, elementwise, layers, products, reductions, torch_windows
from .attention import Attention
from .elementwise import add, divide, multiply, subtract
from .error import NoRule
from .number import Tracked, constant
from .numpy_ufuncs import REDUCTIONS, UFUNCS
from .reductions import Axes, RowRule, along_axis, reduce_axes

# PyTorch's own decompositions of these are the plain formulas.
DECOMPOSED = frozenset(
    """addcdiv addcmul addr aminmax binary_cross_entropy binary_cross_entropy_backward
    binary_cross_entropy_with_logits celu count_nonzero deg2rad elu elu_backward fill frac gelu
    gelu_backward glu glu_backward hardsigmoid hardsigmoid_backward hardswish hardswish_backward
    hardtanh hardtanh_backward huber_loss huber_loss_backward leaky_relu leaky_relu_backward lerp
    linalg_cross log_sigmoid_backward log_sigmoid_forward logit mish mish_backward mse_loss
    mse_loss_backward nan_to_num nansum native_batch_norm native_batch_norm_backward
    native_group_norm native_group_norm_backward native_layer_norm_backward nll_loss_backward
    nll_loss_forward nll_loss2d_backward nll_loss2d_forward rad2deg sigmoid_backward silu
    silu_backward smooth_l1_loss smooth_l1_loss_backward softplus softplus_backward special_ndtr
    tanh_backward threshold threshold_backward trace vdot xlogy _fused_rms_norm
    _fused_rms_norm_backward _log_softmax_backward_data _native_batch_norm_legit
    _native_batch_norm_legit_no_training _prelu_kernel _prelu_kernel_backward
    _softmax_backward_data""".split()  # noqa: SIM905
)

# These gradients read the forward pass's output, which is their second argument, from memory.
READS_OUTPUT = {
    "_softmax_backward_data",
    "_log_softmax_backward_data",
    "sigmoid_backward",
    "tanh_backward",
}


def _times(factor: Any, x: Any) -> Tracked:
    return constant(x) if factor == 1 else multiply(factor, x)


def _divide(a: Any, b: Any, *, rounding_mode: str | None = None) -> Tracked:
    return UFUNCS[rounding_mode](divide(a, b)) if rounding_mode else divide(a, b)


def _round(x: Tracked, *, decimals: int = 0) -> Tracked:
    rint = UFUNCS["rint"]
    return divide(rint(multiply(x, 10.0**decimals)), 10.0**decimals) if decimals else rint(x)


def _sign(x: Tracked) -> Tracked:
    return divide(x, elementwise.absolute(x)) if x.is_complex else UFUNCS["sign"](x)


def _reduce(rule: RowRule, x: Tracked, dim: Axes = None, keepdim: bool = False) -> Tracked:
    return reduce_axes(rule, x, None if dim == [] else dim, keepdim)


def _extreme(
    value: RowRule, index: RowRule, x: Tracked, dim: int | None = None, keepdim: bool = False
) -> Tracked | list[Tracked]:
    if dim is None:
        return _reduce(value, x)
    return [_reduce(value, x, dim, keepdim), _reduce(index, x, dim, keepdim)]


def _variance(
    x: Tracked, dim: Axes = None, *, correction: Any = None, keepdim: bool = False
) -> Tracked:
    rule = partial(layers.row_variance, correction=1 if correction is None else correction)
    return _reduce(rule, x, dim, keepdim)


def _deviation(*args: Any, **options: Any) -> Tracked:
    return elementwise.sqrt(_variance(*args, **options))


def _with_mean(spread: Callable[..., Tracked], x: Tracked, dim: Axes = None, **options: Any) -> Any:
    mean = _reduce(reductions.row_mean, x, dim, options.get("keepdim", False))
    return spread(x, dim, **options), mean


def _norm(x: Tracked, order: float = 2, dim: Axes = None, keepdim: bool = False) -> Tracked:
    return _reduce(partial(layers.row_norm, order=order), x, dim, keepdim)


def _along(rule: RowRule, x: Tracked, dim: int, _half_to_float: Any = None) -> Tracked:
    return along_axis(rule, x, dim)


def _sort(x: Tracked, dim: int = -1, descending: bool = False, *, stable: Any = None) -> Any:
    rules = (reductions.row_sorted, reductions.row_argsort)
    if not descending:
        return [along_axis(rule, x, dim) for rule in rules]
    values, indices = (along_axis(rule, elementwise.negative(x), dim) for rule in rules)
    return [elementwise.negative(values), indices]


def _topk(x: Tracked, k: int, dim: int = -1, largest: bool = True, is_sorted: bool = True) -> Any:
    if not is_sorted:
        raise NoRule("torch.topk with sorted=False")
    return [y.map(partial(np.take, indices=range(k), axis=dim)) for y in _sort(x, dim, largest)]


def _add_product(c: Tracked, a: Tracked, b: Tracked, *, beta: Any = 1, alpha: Any = 1) -> Tracked:
    if beta == 0:
        return _times(alpha, products.matmul(a, b))
    if alpha == 1:
        return products.matmul(a, b, _times(beta, c))
    return add(multiply(alpha, products.matmul(a, b)), _times(beta, c))


def _layer_norm(
    x: Tracked, shape: Sequence[int], weight: Tracked | None, bias: Tracked | None, eps: float
) -> list[Tracked]:
    kept = x.shape[: -len(shape)]
    rows = x.map(lambda part: part.reshape(*kept, math.prod(shape)))
    y, *moments = layers.layer_norm(
        rows, weight and weight.map(np.ravel), bias and bias.map(np.ravel), eps
    )
    each_row = kept + (1,) * len(shape)
    return [y.map(lambda part: part.reshape(x.shape))] + [
        moment.map(lambda part: part.reshape(each_row)) for moment in moments
    ]


def _attention(
    q: Tracked,
    k: Tracked,
    v: Tracked,
    dropout_p: float = 0,
    is_causal: bool = False,
    *,
    attn_mask: Tracked | None = None,
    scale: float | None = None,
) -> Attention:
    if dropout_p != 0:
        raise NoRule("attention with dropout")
    return Attention(q, k, v, q.shape[-1] ** -0.5 if scale is None else scale, is_causal, attn_mask)


def _attention_backward(d_out: Tracked, *args: Any, **options: Any) -> Sequence[Tracked]:
    q, k, v, out, logsumexp, *rest = args
    return _attention(q, k, v, *rest, **options).backward(d_out, out, logsumexp)


_AS_IN_NUMPY = """floor ceil trunc maximum minimum fmax fmin hypot reciprocal logaddexp isnan isinf
    remainder fmod logical_and logical_or logical_xor logical_not"""
_NUMPY_NAMES = {
    "mul": "multiply",
    "pow": "power",
    "neg": "negative",
    "abs": "absolute",
    "atan2": "arctan2",
    "conj_physical": "conjugate",
    "_conj_physical": "conjugate",
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "clamp_min": "maximum",
    "clamp_max": "minimum",
}
_REDUCED: dict[str, RowRule] = {
    "sum": reductions.row_sum,
    "mean": reductions.row_mean,
    "prod": layers.row_product,
    "amax": reductions.row_max,
    "amin": reductions.row_min,
    "argmax": reductions.row_argmax,
    "argmin": reductions.row_argmin,
    "logsumexp": layers.row_logsumexp,
    "all": REDUCTIONS["logical_and"],
    "any": REDUCTIONS["logical_or"],
}
_ATTENTION = "_scaled_dot_product_flash_attention_for_cpu"

# Their results have the type of their first argument. PyTorch's own rule takes only four axes.
OWN_TYPES = {_ATTENTION, f"{_ATTENTION}_backward"}

RULES: dict[str, Callable[..., Any]] = {
    **elementwise.LIBRARY,
    **{name: UFUNCS[name] for name in _AS_IN_NUMPY.split()},
    **{name: UFUNCS[numpy_name] for name, numpy_name in _NUMPY_NAMES.items()},
    **{name: partial(_reduce, rule) for name, rule in _REDUCED.items()},
    **dict.fromkeys(("mm", "bmm", "mv", "dot"), products.matmul),
    **dict.fromkeys(("addmm", "baddbmm", "addmv"), _add_product),
    "add": lambda a, b, alpha=1: add(a, _times(alpha, b)),
    "sub": lambda a, b, alpha=1: subtract(a, _times(alpha, b)),
    "rsub": lambda a, b, alpha=1: subtract(b, _times(alpha, a)),
    "div": _divide,
    "round": _round,
    "sign": _sign,
    "sgn": _sign,
    "sigmoid": elementwise.sigmoid,
    "polar": lambda r, angle: multiply(r, elementwise.exp(elementwise.to_complex(0, angle))),
    "complex": elementwise.to_complex,
    "isneginf": partial(choices.exactly, np.isneginf),
    "isposinf": partial(choices.exactly, np.isposinf),
    "relu": lambda x: choices.maximum(x, 0),
    "clamp": lambda x, low=None, high=None: choices.clip(x, low, high),
    "where": choices.where,
    "masked_fill": lambda x, mask, value: choices.where(mask, value, x),
    "max": partial(_extreme, reductions.row_max, reductions.row_argmax),
    "min": partial(_extreme, reductions.row_min, reductions.row_argmin),
    "var": _variance,
    "std": _deviation,
    "var_mean": partial(_with_mean, _variance),
    "std_mean": partial(_with_mean, _deviation),
    "linalg_vector_norm": _norm,
    "cumsum": partial(_along, reductions.row_cumsum),
    "cumprod": partial(_along, layers.row_cumprod),
    "sort": _sort,
    "topk": _topk,
    "_softmax": partial(_along, layers.row_softmax),
    "_safe_softmax": partial(_along, layers.row_masked_softmax),
    "_log_softmax": partial(_along, layers.row_log_softmax),
    "native_layer_norm": _layer_norm,
    "convolution": torch_windows.convolution,
    "convolution_backward": torch_windows.convolution_backward,
    "avg_pool2d": torch_windows.average_pool,
    "max_pool2d_with_indices": torch_windows.max_pool,
    _ATTENTION: lambda *args, **options: _attention(*args, **options).forward(),
    f"{_ATTENTION}_backward": _attention_backward,
}
