"""The element types of buffers, by the names that PyTorch and NumPy give them."""

import ctypes
import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# In the order of gh_type.
DTYPES = (
    *("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
    *("float32", "float64", "float16", "bfloat16", "complex64", "complex128"),
    *("float8_e4m3fn", "float8_e5m2", "bool"),
)

# NumPy lacks these types, so their bits are held in integers.
BITS_OF = {"bfloat16": "uint16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}


def dtype_name(dtype: object) -> str:
    """The name of a type that is given as text, or as any framework's object."""
    name = np.dtype(dtype).name if isinstance(dtype, type) else str(dtype).removeprefix("torch.")
    if name not in DTYPES:
        raise TypeError(f'gpuharness has no element type "{name}". It has {", ".join(DTYPES)}.')
    return name


def storage_type(dtype: str) -> np.dtype[Any]:
    return np.dtype(BITS_OF.get(dtype, dtype))


def is_integer(dtype: str) -> bool:
    return "int" in dtype or dtype == "bool"


def wide_type(dtype: str) -> np.dtype[Any]:
    """The type in which a reference takes and gives values."""
    if is_integer(dtype):
        return np.dtype(dtype)
    return np.dtype(np.complex128 if "complex" in dtype else np.float64)


def fits_in(dtype: str, wider: str) -> bool:
    """Whether both are integers or neither is, and `wider` holds every value of `dtype`."""
    if dtype == wider:
        return True
    if is_integer(dtype) != is_integer(wider) or wider in BITS_OF:
        return False
    like = {"bfloat16": "float32"}.get(dtype, "float16" if dtype in BITS_OF else dtype)
    return bool(np.can_cast(like, wider, "safe"))


@functools.cache
def e4m3_values() -> NDArray[np.float64]:
    exponent, fraction = np.divmod(np.arange(128), 8)
    sizes = np.ldexp(fraction + 8.0 * (exponent > 0), np.maximum(exponent, 1) - 10)
    sizes[-1] = np.nan
    return np.concatenate([sizes, -sizes])


def widened(stored: NDArray[Any], dtype: str) -> NDArray[Any]:
    """A copy of the exact values."""
    if dtype == "bfloat16":
        stored = np.asarray(stored.astype(np.uint32) << np.uint32(16)).view(np.float32)
    elif dtype == "float8_e5m2":
        stored = np.asarray(stored.astype(np.uint16) << np.uint16(8)).view(np.float16)
    elif dtype == "float8_e4m3fn":
        stored = e4m3_values()[stored]
    return np.array(stored, wide_type(dtype), order="C")


def host_memory(address: int | None, count: int, dtype: DTypeLike) -> NDArray[Any]:
    """A view of memory that the harness owns."""
    size = count * np.dtype(dtype).itemsize
    memory = (ctypes.c_char * size).from_address(address) if size and address else bytearray()
    return np.frombuffer(memory, dtype)
