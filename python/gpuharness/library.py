"""Calls into libgpuharness.so. harness/api/python.hpp describes its functions."""

import ctypes
import functools
import importlib
import json
from ctypes import POINTER, c_char_p, c_double, c_size_t, c_uint32
from pathlib import Path
from typing import Any

from . import _location, abi

PACKAGE = Path(_location.__file__).parent
COMMAND = PACKAGE / _location.COMMAND


@functools.cache
def library() -> ctypes.CDLL:
    # A process has one libcrypto. Python's own must come first, since libzip's may be too old for
    # a later `import ssl`.
    importlib.import_module("hashlib")
    loaded = ctypes.CDLL(str(PACKAGE / _location.LIBRARY))
    loaded.gpuharness_set_script_loader.argtypes = (abi.ScriptLoader,)
    loaded.gpuharness_run.restype = loaded.gpuharness_save.restype = c_char_p
    loaded.gpuharness_fill.argtypes = (
        *(POINTER(abi.Generate), c_uint32, c_uint32, c_size_t),
        *(c_char_p, c_double, c_double, POINTER(abi.Error)),
    )
    return loaded


def ask(function: str, **request: object) -> dict[str, Any]:
    """Calls one of the functions that take and return JSON. Its error becomes a ValueError."""
    reply: dict[str, Any] = json.loads(getattr(library(), function)(json.dumps(request).encode()))
    if "error" in reply:
        raise ValueError(reply["error"])
    return reply
