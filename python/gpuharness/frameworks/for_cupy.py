"""CuPy."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import cupy
from numpy.typing import NDArray

from ..layout import Layout
from .base import BAND_BYTES, BAND_FILL, Framework
from .for_numpy import bits_of, numpy_type


class CuPy(Framework):
    name = "cupy"
    devices = ("cuda",)

    def current_gpu(self) -> int | None:
        return int(cupy.cuda.Device().id) if cupy.cuda.is_available() else None

    def device_of(self, array: Any) -> str:
        return "cuda"

    def address_of(self, array: Any) -> int:
        return int(array.data.ptr)

    def host_copy(self, array: Any) -> NDArray[Any]:
        return bits_of(array.get())

    def view(self, address: int, layout: Layout, device: str) -> Any:
        size = layout.element_bytes
        memory = cupy.cuda.UnownedMemory(address, layout.count * size, None, cupy.cuda.Device().id)
        start = cupy.cuda.MemoryPointer(memory, layout.first * size)
        strides = [stride * size for stride in layout.strides]
        return cupy.ndarray(layout.shape, numpy_type(layout.dtype), start, strides)

    def block_of(self, array: Any) -> tuple[int, int]:
        return array.data.mem.ptr, array.data.mem.size

    def filled_block(self, size: int, byte: Any) -> Any:
        return cupy.broadcast_to(byte, (size,)).copy()

    @contextmanager
    def banding_allocations(self, poison: Any) -> Iterator[list[Any]]:
        bands = []
        usual = cupy.cuda.get_allocator()

        def allocate(size: int) -> Any:
            memory = usual(size + BAND_BYTES)
            block = cupy.ndarray(size + BAND_BYTES, cupy.uint8, memory)
            block[:size] = poison
            block[size:] = BAND_FILL
            bands.append(block[size:])
            return memory

        with cupy.cuda.using_allocator(allocate):
            yield bands

    def current_stream(self) -> Any:
        return cupy.cuda.get_current_stream()

    def external_stream(self, handle: int) -> Any:
        with warnings.catch_warnings():  # its successor, Stream.from_external, needs CuPy 14
            warnings.simplefilter("ignore", DeprecationWarning)
            return cupy.cuda.ExternalStream(handle)

    def set_stream(self, stream: Any) -> None:
        stream.use()


FRAMEWORK = CuPy()
