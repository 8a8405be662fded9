"""Lends one of the harness's buffers to a library through DLPack."""

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p

from ..layout import Layout

ON_CPU, ON_CUDA = 1, 2
TYPE_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5, "bool": 6}
TYPE_CODES |= {"float8_e4m3fn": 10, "float8_e5m2": 12}

new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
allocate_forever = ctypes.PYFUNCTYPE(c_void_p, ctypes.c_size_t, ctypes.c_size_t)(
    ("PyMem_RawCalloc", ctypes.pythonapi)
)
# JAX copies a host buffer that is not aligned to 64 bytes, and then calls the deleter even if it
# is null. It may do so on any thread, so this is a C function without effect.
DO_NOTHING = ctypes.cast(ctypes.pythonapi.Py_IsInitialized, c_void_p).value


class ManagedTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
        ("manager", c_void_p),
        ("deleter", c_void_p),
    )


@functools.cache
class Loan:
    """A row-major buffer. The borrower reads this description when it lets go, which may be as the
    process ends. So there is one for each buffer, and it is never freed."""

    def __init__(self, address: int, layout: Layout, gpu: int | None) -> None:
        self.tensor = ManagedTensor.from_address(allocate_forever(1, ctypes.sizeof(ManagedTensor)))
        self.tensor.data = address
        self.tensor.device_type = ON_CPU if gpu is None else ON_CUDA
        self.tensor.device_id = gpu or 0
        self.tensor.ndim = len(layout.shape)
        self.tensor.code = TYPE_CODES.get(layout.dtype) or TYPE_CODES[layout.dtype.rstrip("123468")]
        self.tensor.bits = 8 * layout.element_bytes
        self.tensor.lanes = 1
        self.tensor.deleter = DO_NOTHING
        self.tensor.shape = (c_int64 * len(layout.shape))(*layout.shape)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.tensor.device_type, self.tensor.device_id

    def __dlpack__(self, **options: object) -> object:
        return new_capsule(ctypes.addressof(self.tensor), b"dltensor", None)
