"""A problem: the kernel's arguments and the reference that states its outputs."""

import inspect
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from .arguments import Input, Output, as_argument
from .frameworks.detection import libraries_used


def as_name(text: str) -> str:
    """Names go into ids and file names."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", text).strip("_") or "_"


def parameter_names(function: Callable[..., object], count: int) -> list[str]:
    names: list[str] = []
    with suppress(TypeError, ValueError):  # a built-in function may have no signature
        parameters = inspect.signature(function).parameters.values()
        names = [as_name(each.name) for each in parameters if each.kind < each.VAR_POSITIONAL]
    if len(set(names)) < count:
        names = ["x"] if count == 1 else [f"x{i}" for i in range(count)]
    return names[:count]


class Problem:
    """The arguments of a kernel, and its reference. docs/python.md describes the options."""

    def __init__(
        self,
        *arguments: object,
        reference: Callable[..., object],
        returns: Sequence[Output] | None = None,
        reference_framework: str | None = None,
        rtol: float | None = None,
        atol: float | None = None,
        flops: float = 0,
        bytes: float | None = None,
    ) -> None:
        if not callable(reference):
            raise TypeError("the reference must be a function of the kernel's inputs.")
        if reference_framework not in (None, "numpy", "torch"):
            raise ValueError('reference_framework is "numpy" or "torch".')
        for name, number in {"rtol": rtol, "atol": atol, "flops": flops, "bytes": bytes}.items():
            if number is not None and not 0 <= number < math.inf:
                raise ValueError(f"{name} must be finite and not negative, and it is {number}.")
        if not all(isinstance(each, Output) for each in returns or ()):
            raise TypeError("returns is a list of gh.output(shape, dtype).")
        self.given = [as_argument(each) for each in arguments]
        self.reference = reference
        self.reference_framework = reference_framework
        self.returns = returns
        self.tolerance = None if rtol is None and atol is None else (rtol or 0, atol or 0)
        self.flops = flops
        self.bytes = bytes
        read = [each for each in self.given if not isinstance(each, Output)]
        # What the reference takes, by name.
        self.read = dict(zip(parameter_names(reference, len(read)), read, strict=True))
        self.examples = [each.example for each in read if isinstance(each, Input) and each.example]

    def framework_of_reference(self, kernel_frameworks: Sequence[str] = ()) -> str:
        if self.reference_framework:
            return self.reference_framework
        used = libraries_used(self.reference)
        if "torch" not in used and used & {"jax", "cupy", "triton"}:
            raise TypeError(
                "the reference must be written in NumPy or PyTorch. If it is, say which with "
                "reference_framework."
            )
        others = {each.framework for each in self.examples}.union(kernel_frameworks)
        return "torch" if "torch" in (used or others) else "numpy"
