#!/usr/bin/env python3
"""Shows that gh.check passes PyTorch's own kernels and fails faulty ones, and times it.

It needs PyTorch and the gpuharness package. No kernel is given a tolerance or a declaration.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

import gpuharness as gh

Kernel = Callable[..., Tensor]
Shapes = Sequence[tuple[int, ...]]
attention = functional.scaled_dot_product_attention


@dataclass
class Operation:
    """PyTorch's own function is both the reference and the right kernel."""

    function: Kernel
    shapes: Shapes
    faults: dict[str, Kernel]


def in_float32(kernel: Kernel) -> Kernel:
    return lambda *inputs: kernel(*(x.float() for x in inputs)).to(inputs[0].dtype)


def softmax_short_sum(x: Tensor) -> Tensor:
    terms = (x - x.amax(-1, True)).exp()
    return terms / terms[:, :-1].sum(-1, True)


def layer_norm(x: Tensor, epsilon: float = 1e-5) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], eps=epsilon)


def layer_norm_with(variance: Kernel) -> Kernel:
    return in_float32(lambda x: (x - x.mean(-1, True)) * (variance(x)[:, None] + 1e-5).rsqrt())


def rms_norm(x: Tensor, epsilon: float = 1e-5) -> Tensor:
    return functional.rms_norm(x, x.shape[-1:], eps=epsilon)


def rms_norm_short_sum(x: Tensor) -> Tensor:
    return x * (x[:, :-1].square().sum(-1, True) / x.shape[-1] + 1e-5).rsqrt()


def imprecise_product(a: Tensor, b: Tensor) -> Tensor:
    """TF32 for float32 data, and a 16-bit accumulator for 16-bit data."""
    if a.dtype != torch.float32:
        total = a.new_zeros(len(a), b.shape[1])
        for left, right in zip(torch.split(a, 64, 1), torch.split(b, 64), strict=True):
            total += left @ right
        return total
    torch.set_float32_matmul_precision("high")
    try:
        return a @ b
    finally:
        torch.set_float32_matmul_precision("highest")


ROWS = [(128, 4096)]
OPERATIONS = {
    "softmax": Operation(
        lambda x: x.softmax(-1),
        ROWS,
        {
            "zeros": torch.zeros_like,
            "last term lost": in_float32(softmax_short_sum),
            "no maximum": in_float32(lambda x: x.exp() / x.exp().sum(-1, True)),
        },
    ),
    "layer_norm": Operation(
        layer_norm,
        ROWS,
        {
            "wrong epsilon": partial(layer_norm, epsilon=1e-6),
            "divides by n - 1": layer_norm_with(lambda x: x.var(-1)),
            "one pass": layer_norm_with(lambda x: x.square().mean(-1) - x.mean(-1).square()),
        },
    ),
    "rms_norm": Operation(
        rms_norm,
        ROWS,
        {
            "wrong epsilon": partial(rms_norm, epsilon=1e-6),
            "last term lost": in_float32(rms_norm_short_sum),
        },
    ),
    "gelu": Operation(
        functional.gelu, ROWS, {"tanh": partial(functional.gelu, approximate="tanh")}
    ),
    "sum": Operation(lambda x: x.sum(-1), ROWS, {"last term lost": lambda x: x[:, :-1].sum(-1)}),
    "cumsum": Operation(
        lambda x: x.cumsum(-1), ROWS, {"exclusive": in_float32(lambda x: x.cumsum(-1) - x)}
    ),
    "matmul": Operation(
        torch.matmul,
        [(256, 4096), (4096, 256)],
        {"last term lost": lambda a, b: a[:, :-1] @ b[:-1], "imprecise": imprecise_product},
    ),
    "attention": Operation(
        attention,
        [(1, 2, 1024, 64)] * 3,
        {
            "last key lost": lambda q, k, v: attention(q, k[..., :-1, :], v[..., :-1, :]),
            "scale 1% high": partial(attention, scale=1.01 / 8),
        },
    ),
}
TIME_LIMITS = {"softmax": ([(4096, 1000)], 5), "matmul": ([(2048, 2048)] * 2, 15)}  # in seconds


def failure(kernel: Kernel, name: str, shapes: Shapes, dtype: str) -> str | None:
    """The diagnosis, unless the kernel passes."""
    arrays = [gh.array(shape, dtype, values=gh.normal(0, 1)) for shape in shapes]
    reference = OPERATIONS[name].function
    try:
        gh.check(kernel, *arrays, reference=reference, framework="torch", name=name)
    except gh.CheckFailed as error:
        return str(error)
    return None


def judge(name: str, dtype: str) -> int:
    """Returns how many kernels were misjudged."""
    operation = OPERATIONS[name]
    misjudged = 0
    for label, kernel in {"PyTorch": operation.function, **operation.faults}.items():
        diagnosis = failure(kernel, name, operation.shapes, dtype)
        is_misjudged = (diagnosis is not None) != (label in operation.faults)
        verdict = ("fails" if diagnosis else "passes") + (": MISJUDGED" if is_misjudged else "")
        print(f"{name:11}{dtype:9}{label:17}{verdict}", flush=True)
        if is_misjudged and diagnosis:
            print(diagnosis)
        misjudged += is_misjudged
    return misjudged


def time_checks(dtype: str) -> int:
    """Returns how many checks failed or took too long."""
    misses = 0
    for name, (shapes, limit) in TIME_LIMITS.items():
        kernel = OPERATIONS[name].function
        failure(kernel, name, [(64, 64)] * len(shapes), dtype)  # pays for imports and set-up
        start = time.perf_counter()
        diagnosis = failure(kernel, name, shapes, dtype)
        seconds = time.perf_counter() - start
        print(f"{name} of {shapes} in {dtype}: {seconds:.1f} s of {limit}", diagnosis or "")
        misses += seconds > limit or diagnosis is not None
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*OPERATIONS, "times"])
    parser.add_argument("--dtypes", nargs="+", default=["float32", "float16", "bfloat16"])
    options = parser.parse_args()
    misses = sum(
        time_checks(dtype) if name == "times" else judge(name, dtype)
        for name in options.only or [*OPERATIONS, "times"]
        for dtype in options.dtypes
    )
    print(f"{misses} missed")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
