"""NumPy, for kernels on the host."""

import importlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..elements import BITS_OF, dtype_name, storage_type
from ..layout import Layout
from .base import Framework


def numpy_type(dtype: str) -> np.dtype[Any]:
    if dtype in BITS_OF:
        importlib.import_module("ml_dtypes")  # which teaches NumPy these names
    return np.dtype(dtype)


def bits_of(array: Any) -> NDArray[Any]:
    return np.array(array).view(storage_type(dtype_name(array.dtype)))


class NumPy(Framework):
    name = "numpy"
    devices = ("host",)

    def current_gpu(self) -> None:
        return None

    def device_of(self, array: Any) -> str:
        return "host"

    def address_of(self, array: Any) -> int:
        return int(array.ctypes.data)

    def host_copy(self, array: Any) -> NDArray[Any]:
        return bits_of(array)

    def view(self, address: int, layout: Layout, device: str) -> Any:
        return layout.on_host(address).view(numpy_type(layout.dtype))

    def block_of(self, array: Any) -> tuple[int, int]:
        return super().block_of(array.base if isinstance(array.base, np.ndarray) else array)

    def filled_block(self, size: int, byte: Any) -> Any:
        return np.full(size, byte[0], np.uint8)


FRAMEWORK = NumPy()
