"""PyTorch, whose tensors Triton kernels take too."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import torch
from numpy.typing import NDArray
from torch.overrides import TorchFunctionMode

from ..elements import dtype_name, host_memory, storage_type
from ..layout import Layout
from .base import BAND_BYTES, BAND_FILL, Framework, Unsupported


def gpu_bytes(address: int, size: int) -> torch.Tensor:
    interface = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}
    return torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device="cuda")


class BandedAllocations(TorchFunctionMode):
    EMPTY = (torch.empty, torch.empty_like, torch.empty_strided, torch.Tensor.new_empty)
    ZEROS = (torch.zeros, torch.zeros_like, torch.Tensor.new_zeros)

    def __init__(self, poison: torch.Tensor) -> None:
        self.poison = poison
        self.bands: list[torch.Tensor] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        made = func(*args, **(kwargs or {}))
        if torch.compiler.is_compiling() or not any(func is f for f in self.EMPTY + self.ZEROS):
            return made
        if made.device != self.poison.device or made.requires_grad or made.layout != torch.strided:
            return made
        size = made.untyped_storage().nbytes()
        block = self.poison.new_full((size + BAND_BYTES,), BAND_FILL)
        block[:size] = 0 if func in self.ZEROS else self.poison
        self.bands.append(block[size:])
        return made.set_(block.untyped_storage(), 0, made.shape, made.stride())


class PyTorch(Framework):
    name = "torch"

    def current_gpu(self) -> int | None:
        return torch.cuda.current_device() if torch.cuda.is_available() else None

    def device_of(self, array: Any) -> str:
        return "cuda" if array.is_cuda else "host"

    def address_of(self, array: Any) -> int:
        return int(array.data_ptr())

    def element_strides(self, array: Any) -> tuple[int, ...]:
        return tuple(array.stride())

    def host_copy(self, array: Any) -> NDArray[Any]:
        bits = getattr(torch, storage_type(dtype_name(array.dtype)).name)
        on_host = array.detach().to("cpu", copy=True).resolve_conj().resolve_neg()
        stored: NDArray[Any] = on_host.view(bits).numpy()
        return stored

    def view(self, address: int, layout: Layout, device: str) -> Any:
        dtype = getattr(torch, layout.dtype)
        size = layout.count * layout.element_bytes
        if size == 0:
            return torch.empty(layout.shape, dtype=dtype, device=device.replace("host", "cpu"))
        if layout.first != 0:
            raise Unsupported("PyTorch has no negative strides")
        if device == "host":
            memory = torch.from_numpy(host_memory(address, size, "uint8"))
        else:
            memory = gpu_bytes(address, size)
        return memory.view(dtype).as_strided(layout.shape, layout.strides).detach()

    def copy_into(self, address: int, layout: Layout, device: str, result: Any) -> None:
        self.view(address, layout, device).copy_(result.detach())

    def block_of(self, array: Any) -> tuple[int, int]:
        storage = array.untyped_storage()
        return storage.data_ptr(), storage.nbytes()

    def filled_block(self, size: int, byte: Any) -> Any:
        return byte.new_empty(size).copy_(byte)

    @contextmanager
    def banding_allocations(self, poison: Any) -> Iterator[list[Any]]:
        mode = BandedAllocations(poison)
        with mode:
            yield mode.bands

    def require_gradient(self, view: Any) -> None:
        view.requires_grad_()

    def forget_gradients(self, views: list[Any]) -> None:
        for view in views:
            view.grad = None

    def current_stream(self) -> Any:
        return torch.cuda.current_stream()

    def external_stream(self, handle: int) -> Any:
        return torch.cuda.ExternalStream(handle)  # type: ignore[no-untyped-call]

    def set_stream(self, stream: Any) -> None:
        torch.cuda.set_stream(stream)


FRAMEWORK = PyTorch()
