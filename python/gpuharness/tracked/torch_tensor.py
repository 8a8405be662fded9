"""The tensor that a PyTorch reference computes with. It has a layout, and no storage of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn, cast

import numpy as np
import torch

from .choices import converted
from .error import NoRule
from .formats import Array, format_of, wide_type
from .memory import Memory
from .number import Tracked

ATTENTION = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu.default


def type_name(dtype: torch.dtype) -> str:
    name = str(dtype).removeprefix("torch.")
    if is_floating(dtype) and format_of(name) is None:
        raise NoRule(f"a tensor of {dtype}")
    return name


def is_floating(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point or dtype.is_complex


def wide_dtype(dtype: torch.dtype) -> torch.dtype:
    if not is_floating(dtype):
        return dtype
    return torch.complex128 if dtype.is_complex else torch.float64


def _strided(shape: Sequence[int], strides: Sequence[int], offset: int, whole: Array) -> Array:
    if 0 in shape:
        return np.empty(shape, whole.dtype)
    size = whole.itemsize
    return np.ndarray(shape, whole.dtype, whole, offset * size, [size * step for step in strides])


def _refuse(operation: str) -> Callable[..., NoReturn]:
    def method(*_args: Any, **_options: Any) -> NoReturn:
        raise NoRule(operation, "Keep the values in tensors")

    return method


class TrackedTensor(torch.Tensor):
    memory: Memory

    @staticmethod
    def over(memory: Memory, layout: torch.Tensor) -> TrackedTensor:
        tensor: Any = torch.Tensor._make_wrapper_subclass(
            TrackedTensor,
            layout.shape,
            strides=layout.stride(),
            storage_offset=layout.storage_offset(),
            dtype=layout.dtype,
            device=torch.device("cpu"),
            storage_size=memory.contents.value.size * layout.element_size(),
        )
        tensor.memory = memory
        return cast("TrackedTensor", tensor)

    @staticmethod
    def holding(x: Tracked, dtype: torch.dtype) -> TrackedTensor:
        name = type_name(dtype)
        layout = torch.empty(x.shape, dtype=dtype, device="meta")
        return TrackedTensor.over(Memory(converted(x, name), name), layout)

    def _view_of_memory(self) -> Callable[[Array], Array]:
        return partial(_strided, tuple(self.shape), self.stride(), int(self.storage_offset()))

    def read(self) -> Tracked:
        return self.memory.read(self._view_of_memory())

    def write(self, new: Tracked) -> None:
        self.memory.write(self._view_of_memory(), ..., converted(new, self.memory.dtype))

    def numpy(self, *, force: bool = False) -> Array:
        return self.read().decided_value("Tensor.numpy() or np.asarray").copy()

    def tolist(self) -> Any:
        return self.read().decided_value("Tensor.tolist()").tolist()

    data_ptr = _refuse("Tensor.data_ptr()")
    __dlpack__ = _refuse("DLPack")

    def __repr__(self, *, tensor_contents: Any = None) -> str:  # type: ignore[override]
        return f"TrackedTensor({self.read().value}, dtype={self.dtype})"

    def __format__(self, format_spec: str) -> str:
        return format(self.read().value, format_spec)

    @classmethod
    def __torch_function__(
        cls, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if func is torch.nn.functional.scaled_dot_product_attention:
            func = _fused_attention
        if getattr(func, "__self__", None) is _DATA and func.__name__ == "__set__":
            raise NoRule("an assignment to Tensor.data", "Use Tensor.copy_")
        with torch._C.DisableTorchFunctionSubclass():
            return func(*args, **(kwargs or {}))

    @classmethod
    def __torch_dispatch__(cls, func: Any, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        raise NoRule(f"{func} on another thread or after it has returned")


_DATA = torch._C.TensorBase.__dict__["data"]


def _fused_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attn_mask: torch.Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """PyTorch's own fallback scales the queries and keys first, which fused kernels do not."""
    if attn_mask is not None and attn_mask.requires_grad:
        raise NoRule("the gradient of an attention mask", "Write attention with matmul and softmax")
    if enable_gqa:
        key, value = (x.repeat_interleave(query.shape[-3] // x.shape[-3], -3) for x in (key, value))
    batch = np.broadcast_shapes(*(x.shape[:-2] for x in (query, key, value)))
    q, k, v = (x.expand(*batch, *x.shape[-2:]) for x in (query, key, value))
    return ATTENTION(q, k, v, dropout_p, is_causal, attn_mask=attn_mask, scale=scale)[0]


def tracked(x: torch.Tensor) -> Tracked:
    """A tensor from outside the reference, such as a module's weight, is a constant."""
    if isinstance(x, TrackedTensor):
        return x.read()
    values = x.detach().to("cpu", wide_dtype(x.dtype)).numpy(force=True)
    return Tracked(np.array(values, wide_type(type_name(x.dtype))))


def as_tensor(values: Array) -> torch.Tensor:
    return torch.from_numpy(np.require(values, requirements=["C", "W"]))
