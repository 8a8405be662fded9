"""The plugin ABI of gpuharness/abi.h, in ctypes. That header describes each member."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
    sizeof,
)
from typing import Any, ClassVar

VERSION = 1
OK, FAILED, BAD_INPUT, UNSUPPORTED = range(4)
FORMATS = (
    None,
    "float64",
    "float32",
    "tf32",
    "float16",
    "bfloat16",
    "float8_e4m3fn",
    "float8_e5m2",
)
FAST_MATH, FLUSH_TO_ZERO = 1, 2
BUFFER_OUTPUT, BUFFER_CONSTANT, BUFFER_OVERWRITES = 1, 2, 4
SET_DECLARED, SET_SHIFTED = 0, 3
RULE_VALUE, RULE_SAME_BITS, RULE_ALLOWED, RULE_UNDECIDED, RULE_STATISTICAL = 1, 2, 4, 32, 64
RULE_UNTOUCHED = RULE_SAME_BITS
VALUE_TEXT = 2
BACKENDS = ("host", "cuda")
VENDOR, SYNCHRONISES, REPRODUCIBLE, BASELINE, OWN_STREAM = 1, 2, 4, 8, 16


class Sized(Structure):
    """A struct that starts with its size."""

    _fields_: ClassVar[Any] = (("size", c_size_t),)

    def __init__(self, **members: object) -> None:
        super().__init__(size=sizeof(self), **members)


def method(result: Any, *arguments: Any) -> Any:
    """The type of a function that takes a `context` or `user` pointer first."""
    return CFUNCTYPE(result, c_void_p, *arguments)


class Error(Sized):
    _fields_ = (("message", c_char * 1024), ("parameter", c_char * 64))


def fallible(*arguments: Any) -> Any:
    """The type of a plugin's function that returns a status."""
    return method(c_int32, *arguments, POINTER(Error))


class Arithmetic(Structure):
    _fields_ = (("accumulator", c_uint32), ("tensor_cores", c_uint32), ("flags", c_uint64))


class Buffer(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_uint32),
        ("flags", c_uint32),
        ("overwrites", c_uint32),
        ("rank", c_uint32),
        ("shape", POINTER(c_uint64)),
        ("offset", c_uint64),
        ("padding", c_uint64),
    )


class Work(Sized):
    _fields_ = (
        ("bytes", c_double),
        ("flops", c_double),
        ("items", c_double),
        ("flop_type", c_uint32),
        ("nominal", c_uint32),
    )


class Problem(Sized):
    _fields_ = (
        ("context", c_void_p),
        ("integer", method(c_int64, c_char_p, c_char_p, c_int64, c_int64, c_int64)),
        ("real", method(c_double, c_char_p, c_char_p, c_double, c_double, c_double)),
        ("boolean", method(c_int32, c_char_p, c_char_p, c_int32)),
        ("choice", method(c_size_t, c_char_p, c_char_p, POINTER(c_char_p), c_size_t)),
        ("extents", c_void_p),
        ("path", c_void_p),
        ("given", c_void_p),
        ("buffer", method(c_uint32, POINTER(Buffer))),
        ("work", method(None, POINTER(Work))),
        ("depth_limit", c_void_p),
        ("working_memory", method(None, c_uint64)),
    )


class Generate(Sized):
    _fields_ = (
        ("buffers", POINTER(c_void_p)),
        ("random", c_void_p),
        ("context", c_void_p),
        ("filled", POINTER(c_uint8)),
        ("input_set", c_void_p),
        ("vary", method(None, c_uint32, c_double, c_double, c_int32)),
    )


class Expected(Sized):
    _fields_ = (
        ("rule", c_void_p),
        ("value", c_void_p),
        ("allowed", c_void_p),
        ("magnitude", c_void_p),
        ("flags", c_uint32),
        ("yes", c_char * 32),
        ("no", c_char * 32),
        ("unwanted_before", c_size_t),
        ("unwanted_after", c_size_t),
        ("likely", c_void_p),
        ("context", c_void_p),
        ("list", c_void_p),
        ("any_order", c_void_p),
    )


class Reference(Sized):
    _fields_ = (
        ("context", c_void_p),
        ("buffers", POINTER(c_void_p)),
        ("expected", POINTER(POINTER(Expected))),
        ("random", c_void_p),
        ("metric", c_void_p),
        ("input_set", c_uint32),
        ("note", c_void_p),
        ("arithmetic", Arithmetic),
        ("used_arithmetic", POINTER(c_uint8)),
    )


class Operation(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("summary", c_char_p),
        ("user", c_void_p),
        ("open", fallible(POINTER(Problem), POINTER(c_void_p))),
        ("close", method(None, c_void_p)),
        ("generate", fallible(c_void_p, POINTER(Generate))),
        ("reference", fallible(c_void_p, POINTER(Reference))),
        ("review", c_void_p),
        ("flags", c_uint32),
    )


class Value(Sized):
    _fields_ = (("integer", c_int64), ("real", c_double), ("text", c_char_p))


class Setup(Sized):
    _fields_ = (
        ("context", c_void_p),
        ("buffers", POINTER(c_void_p)),
        ("constants", c_void_p),
        ("stream", c_void_p),
        ("knob", method(c_int64, c_char_p)),
        ("scratch", c_void_p),
        ("state", c_void_p),
        ("depth", method(None, c_uint64)),
        ("parameter", method(POINTER(Value), c_char_p, c_uint32)),
        ("buffer", c_void_p),
        ("buffer_at", method(POINTER(Buffer), c_uint32)),
    )


class Knob(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("help", c_char_p),
        ("fallback", c_int64),
        ("min", c_int64),
        ("max", c_int64),
        ("values", POINTER(c_int64)),
        ("value_count", c_size_t),
    )


class Variant(Sized):
    _fields_ = (
        ("operation", c_char_p),
        ("name", c_char_p),
        ("backend", c_uint32),
        ("flags", c_uint32),
        ("knobs", POINTER(POINTER(Knob))),
        ("knob_count", c_size_t),
        ("user", c_void_p),
        ("set_up", fallible(c_void_p, POINTER(Setup), POINTER(c_void_p))),
        ("launch", fallible(c_void_p, c_void_p, c_void_p)),
        ("tear_down", method(None, c_void_p)),
        ("arithmetic", Arithmetic),
        ("prepare", fallible(c_void_p)),
        ("collect", fallible(c_void_p)),
    )


class Plugin(Sized):
    _fields_ = (
        ("abi_version", c_uint32),
        ("name", c_char_p),
        ("compiler", c_char_p),
        ("compiler_flags", c_char_p),
        ("operations", POINTER(POINTER(Operation))),
        ("operation_count", c_size_t),
        ("variants", POINTER(POINTER(Variant))),
        ("variant_count", c_size_t),
    )


ScriptLoader = CFUNCTYPE(c_int32, c_char_p, POINTER(POINTER(Plugin)), POINTER(Error))
