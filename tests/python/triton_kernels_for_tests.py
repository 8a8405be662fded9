import triton
import triton.language as tl


@triton.jit
def add(x, y, out, n, block: tl.constexpr, masked: tl.constexpr):
    i = tl.program_id(0) * block + tl.arange(0, block)
    total = tl.load(x + i, i < n) + tl.load(y + i, i < n)
    if masked:
        tl.store(out + i, total, i < n)
    else:
        tl.store(out + i, total)


@triton.autotune([triton.Config({"block": size}) for size in (128, 1024)], key=["n"])
@triton.jit
def increment(x, n, block: tl.constexpr):
    i = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(x + i, tl.load(x + i, i < n) + 1, i < n)
