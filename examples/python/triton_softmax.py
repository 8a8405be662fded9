"""Checks a Triton softmax, and times it against PyTorch's."""

import torch
import triton
import triton.language as tl

import gpuharness as gh


@triton.jit
def softmax_kernel(x: tl.tensor, y: tl.tensor, columns: int, block: tl.constexpr) -> None:
    column = tl.arange(0, block)
    index, inside = tl.program_id(0) * columns + column, column < columns
    row = tl.load(x + index, inside, other=-float("inf")).to(tl.float32)
    terms = tl.exp(row - tl.max(row))
    tl.store(y + index, terms / tl.sum(terms), inside)


def softmax(x: torch.Tensor) -> torch.Tensor:
    rows, columns = x.shape
    y = torch.empty_like(x)
    softmax_kernel[(rows,)](x, y, columns, triton.next_power_of_2(columns))
    return y


def reference(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, -1)


def bench(rows: int, columns: int, dtype: str) -> gh.Report:
    x = gh.array((rows, columns), dtype)
    return gh.bench({"triton": softmax, "torch": reference}, x, reference=reference)


if __name__ == "__main__":
    print(bench(4096, 1000, "bfloat16"))
