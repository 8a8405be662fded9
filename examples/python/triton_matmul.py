"""Checks an autotuned Triton matrix product, and times it against torch.matmul."""

import torch
import triton
import triton.language as tl

import gpuharness as gh

TILES = [
    triton.Config({"rows": 128, "columns": 256}, num_warps=8, num_stages=3),
    triton.Config({"rows": 128, "columns": 128}, num_warps=4, num_stages=4),
]


@triton.jit
def matmul_kernel(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    m: int,
    n: int,
    k: int,
    rows: tl.constexpr,
    columns: tl.constexpr,
) -> None:
    i = (tl.program_id(0) * rows + tl.arange(0, rows))[:, None]
    j = (tl.program_id(1) * columns + tl.arange(0, columns))[None, :]
    total = tl.zeros((rows, columns), tl.float32)
    for first in range(0, k, 64):
        p = first + tl.arange(0, 64)
        left = tl.load(a + i * k + p[None, :], (i < m) & (p[None, :] < k), other=0)
        right = tl.load(b + p[:, None] * n + j, (p[:, None] < k) & (j < n), other=0)
        total = tl.dot(left, right, total)
    tl.store(c + i * n + j, total, (i < m) & (j < n))


# The autotuner needs a GPU, so Triton's interpreter gets one tile shape.
tuned_kernel = triton.autotune(
    TILES if torch.cuda.is_available() else TILES[:1], key=["m", "n", "k"]
)(matmul_kernel)


def matmul(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    (m, k), n = a.shape, b.shape[1]
    c = a.new_empty((m, n))

    def grid(tile: dict[str, int]) -> tuple[int, int]:
        return triton.cdiv(m, tile["rows"]), triton.cdiv(n, tile["columns"])

    tuned_kernel[grid](a, b, c, m, n, k)
    return c


def bench(m: int, n: int, k: int) -> gh.Report:
    kernels = {"triton": gh.Variant(matmul), "torch": gh.Variant(torch.matmul, vendor=True)}
    a, b = gh.array((m, k), "float16"), gh.array((k, n), "float16")
    return gh.bench(kernels, a, b, reference=torch.matmul, flops=2 * m * n * k)


if __name__ == "__main__":
    print(bench(2048, 2048, 2048))
