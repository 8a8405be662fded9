"""JAX. It runs on a stream of its own, so the harness calls it only while the GPU is idle."""

import ctypes
import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from ..layout import Layout, row_major_strides
from .base import Framework, Unsupported
from .dlpack import Loan
from .for_numpy import bits_of, numpy_type


@functools.cache
def driver() -> ctypes.CDLL:
    loaded = ctypes.CDLL("libcuda.so.1")
    loaded.cuMemcpyDtoD_v2.argtypes = (ctypes.c_uint64, ctypes.c_uint64, ctypes.c_size_t)
    return loaded


def call_driver(name: str, *arguments: object) -> None:
    if status := getattr(driver(), name)(*arguments):
        raise RuntimeError(f"{name} gave CUDA error {status}")


def harness_gpu() -> int:
    index = ctypes.c_int()
    call_driver("cuCtxGetDevice", ctypes.byref(index))
    return index.value


class Jax(Framework):
    name = "jax"
    is_functional = True

    def current_gpu(self) -> int | None:
        (device,) = jnp.zeros(()).devices()
        return int(device.local_hardware_id) if device.platform == "gpu" else None

    def device_of(self, array: Any) -> str:
        return "cuda" if any(device.platform == "gpu" for device in array.devices()) else "host"

    def address_of(self, array: Any) -> int:
        return int(array.unsafe_buffer_pointer())

    def element_strides(self, array: Any) -> tuple[int, ...]:
        return row_major_strides(array.shape)

    def host_copy(self, array: Any) -> NDArray[Any]:
        return bits_of(array)

    def view(self, address: int, layout: Layout, device: str) -> Any:
        if not layout.is_row_major or (device == "cuda" and address % 16 != 0):
            raise Unsupported("JAX takes only row-major arrays that are aligned to 16 bytes")
        dtype = numpy_type(layout.dtype)
        if jax.dtypes.canonicalize_dtype(dtype) != dtype:
            raise Unsupported(f'JAX needs jax.config.update("jax_enable_x64", True) for {dtype}')
        return jax.dlpack.from_dlpack(
            Loan(address, layout, harness_gpu() if device == "cuda" else None)
        )

    def copy_into(self, address: int, layout: Layout, device: str, result: Any) -> None:
        if device == "host":
            layout.on_host(address).view(numpy_type(layout.dtype))[...] = np.asarray(result)
            return
        if not layout.is_row_major:
            raise Unsupported("JAX returns only row-major arrays")
        if result.dtype != layout.dtype:
            with jax.enable_x64():
                result = result.astype(layout.dtype)
        source = self.address_of(result.block_until_ready())
        call_driver("cuMemcpyDtoD_v2", address, source, result.nbytes)
        call_driver("cuCtxSynchronize")

    def filled_block(self, size: int, byte: Any) -> Any:
        return jnp.broadcast_to(byte[0], (size,)).block_until_ready()

    def finish(self, result: Any) -> Any:
        return jax.block_until_ready(result)  # type: ignore[no-untyped-call]


FRAMEWORK = Jax()
