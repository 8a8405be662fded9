"""Lends one of the harness's buffers to a library through DLPack."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p

from ..layout import Layout

ON_CPU, ON_CUDA = 1, 2
TYPE_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5, "bool": 6}
TYPE_CODES |= {"float8_e4m3fn": 10, "float8_e5m2": 12}

new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
allocate = ctypes.PYFUNCTYPE(c_void_p, ctypes.c_size_t, ctypes.c_size_t)(
    ("PyMem_RawCalloc", ctypes.pythonapi)
)
# The borrower may call the deleter on any thread, even as the process ends, so it is no callback.
FREE = ctypes.cast(ctypes.pythonapi.PyMem_RawFree, c_void_p)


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


class Loan:
    """A row-major buffer. `gpu` is None on the host."""

    def __init__(self, address: int, layout: Layout, gpu: int | None) -> None:
        self.address = address
        self.layout = layout
        self.device = (ON_CPU, 0) if gpu is None else (ON_CUDA, gpu)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    def __dlpack__(self, **options: object) -> object:
        layout = self.layout
        shape_type = c_int64 * len(layout.shape)
        memory = allocate(1, ctypes.sizeof(ManagedTensor) + ctypes.sizeof(shape_type))
        shape = shape_type.from_address(memory + ctypes.sizeof(ManagedTensor))
        shape[:] = list(layout.shape)
        tensor = ManagedTensor.from_address(memory)
        tensor.data = self.address
        tensor.device_type, tensor.device_id = self.device
        tensor.ndim = len(layout.shape)
        tensor.code = TYPE_CODES.get(layout.dtype) or TYPE_CODES[layout.dtype.rstrip("123468")]
        tensor.bits = 8 * layout.element_bytes
        tensor.lanes = 1
        tensor.shape = shape
        tensor.deleter = FREE
        return new_capsule(memory, b"dltensor", None)
