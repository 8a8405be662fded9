"""The array libraries that a kernel may use. Each is imported only when it is needed."""

import functools
import importlib
import sys

from .base import Framework

# The class of each one's arrays.
ARRAY_CLASSES = {"torch": "Tensor", "cupy": "ndarray", "jax": "Array", "numpy": "ndarray"}


@functools.cache
def framework_named(name: str) -> Framework:
    if name not in ARRAY_CLASSES:
        raise ValueError(f'"{name}" is not a framework. Give one of {", ".join(ARRAY_CLASSES)}.')
    framework: Framework = importlib.import_module(f".for_{name}", __name__).FRAMEWORK
    return framework


def framework_of(value: object) -> Framework | None:
    """None unless the value is an array."""
    for name, class_name in ARRAY_CLASSES.items():
        if isinstance(value, getattr(sys.modules.get(name), class_name, ())):
            return framework_named(name)
    return None
