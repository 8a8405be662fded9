"""Checks the backward pass of a layer norm in Triton. The reference is PyTorch's autograd."""

import torch
import triton
import triton.language as tl
from torch import Tensor

import gpuharness as gh

EPSILON = 1e-5


@triton.jit
def backward_kernel(
    x: tl.tensor,
    weight: tl.tensor,
    dy: tl.tensor,
    dx: tl.tensor,
    dweight: tl.tensor,
    dbias: tl.tensor,
    rows: int,
    columns: int,
    epsilon: float,
    block: tl.constexpr,
) -> None:
    """A program takes a share of the rows, and writes its partial sums of dweight and dbias."""
    column = tl.arange(0, block)
    inside = column < columns
    scale = tl.load(weight + column, inside, other=0)
    weight_sum, bias_sum = tl.zeros((block,), tl.float32), tl.zeros((block,), tl.float32)
    for row in range(tl.program_id(0), rows, tl.num_programs(0)):
        index = row * columns + column
        values = tl.load(x + index, inside, other=0)
        centred = tl.where(inside, values - tl.sum(values) / columns, 0)
        inverse_deviation = 1 / tl.sqrt_rn(tl.sum(centred * centred) / columns + epsilon)
        normalised = centred * inverse_deviation
        upstream = tl.load(dy + index, inside, other=0)
        scaled = upstream * scale
        projection = (tl.sum(scaled) + normalised * tl.sum(scaled * normalised)) / columns
        tl.store(dx + index, (scaled - projection) * inverse_deviation, inside)
        weight_sum += upstream * normalised
        bias_sum += upstream
    tl.store(dweight + tl.program_id(0) * columns + column, weight_sum, inside)
    tl.store(dbias + tl.program_id(0) * columns + column, bias_sum, inside)


def backward(x: Tensor, weight: Tensor, dy: Tensor) -> tuple[Tensor, ...]:
    rows, columns = x.shape
    programs = triton.cdiv(rows, 8)
    dx, partial = torch.empty_like(x), x.new_empty((2, programs, columns))
    block = triton.next_power_of_2(columns)
    backward_kernel[(programs,)](x, weight, dy, dx, *partial, rows, columns, EPSILON, block)
    return dx, *partial.sum(1)


def reference(x: Tensor, weight: Tensor, dy: Tensor) -> tuple[Tensor, ...]:
    inputs = [tensor.detach().requires_grad_() for tensor in (x, weight, torch.zeros_like(weight))]
    y = torch.nn.functional.layer_norm(inputs[0], weight.shape, inputs[1], inputs[2], EPSILON)
    return torch.autograd.grad(y, inputs, dy)


def bench(rows: int, columns: int) -> gh.Report:
    x, dy = gh.array((rows, columns), "float32"), gh.array((rows, columns), "float32")
    return gh.bench(backward, x, gh.array((columns,), "float32"), dy, reference=reference)


if __name__ == "__main__":
    print(bench(4096, 768))
