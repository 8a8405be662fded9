"""A kernel with its options."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from . import abi
from .arguments import Example
from .frameworks import framework_named
from .frameworks.base import Framework
from .frameworks.detection import libraries_used
from .problem import as_name
from .tracked import Arithmetic


@dataclass(frozen=True)
class Variant:
    """One implementation of an operation. docs/python.md describes the options."""

    function: Callable[..., object]
    _: KW_ONLY
    name: str | None = None
    framework: str | None = None
    device: str | None = None
    arithmetic: Arithmetic | None = None
    knobs: Mapping[str, Sequence[int]] = field(default_factory=dict)
    set_up: Callable[..., Mapping[str, object]] | None = None
    depth: int | Callable[..., int] | None = None
    vendor: bool = False
    baseline: bool = False
    reproducible: bool = False
    synchronises: bool = False

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"a kernel is a function, not {type(self.function).__name__}.")
        if self.device not in (None, *abi.BACKENDS):
            raise ValueError(f'the device is "cuda" or "host", not {self.device!r}.')
        if not isinstance(self.arithmetic, Arithmetic | None):
            raise TypeError("arithmetic is a gh.Arithmetic, as in gh.Arithmetic(fast_math=True).")
        for name, values in self.knobs.items():
            is_list = isinstance(values, Sequence) and len(values) > 0
            if not is_list or not all(isinstance(value, int) for value in values):
                raise TypeError(f'the knob "{name}" needs a list of integers, the default first.')

    @cached_property
    def libraries(self) -> set[str]:
        return libraries_used(self.function) | libraries_used(self.set_up)

    def own_framework(self, examples: Sequence[Example] = ()) -> str | None:
        """What the options, the kernel's code or the examples show. None if they show nothing."""
        if self.framework:
            return self.framework
        used = self.libraries | ({"torch"} if "triton" in self.libraries else set())
        in_code = [name for name in ("torch", "cupy", "jax") if name in used]
        given = [example.framework for example in examples]
        likeliest_first = [name for name in given if name in in_code] + in_code + given
        return next(iter(likeliest_first + sorted(used)), None)

    def device_in(self, framework: Framework, examples: Sequence[Example] = ()) -> str:
        if self.device:
            if self.device not in framework.devices:
                raise ValueError(
                    f'the kernel gets {framework.name} arrays, which cannot be on "{self.device}". '
                    "Say whose arrays it takes with the option framework."
                )
            return self.device
        if len(framework.devices) == 1:
            return framework.devices[0]
        if "triton" in self.libraries and os.environ.get("TRITON_INTERPRET", "0") == "0":
            return "cuda"
        if devices := {each.device for each in examples if each.framework == framework.name}:
            return "cuda" if "cuda" in devices else "host"
        return "host" if framework.current_gpu() is None else "cuda"


@dataclass(frozen=True)
class PlacedVariant:
    """A variant whose operation, framework and device are settled."""

    operation: str  # plugin/name
    name: str
    options: Variant
    framework: Framework
    device: str

    @classmethod
    def place(
        cls, operation: str, variant: Variant, fallback: str, examples: Sequence[Example] = ()
    ) -> "PlacedVariant":
        framework = framework_named(variant.own_framework(examples) or fallback)
        name = variant.name or function_name(variant.function)
        return cls(operation, name, variant, framework, variant.device_in(framework, examples))

    @property
    def arithmetic(self) -> Arithmetic:
        """Unless it declares its own, that which its compiler gives every kernel."""
        if self.options.arithmetic:
            return self.options.arithmetic
        if self.device == "host":
            return Arithmetic(flush_to_zero=self.framework.name == "jax")
        return Arithmetic(
            fast_math="triton" in self.options.libraries,
            flush_to_zero=self.framework.name == "cupy",
        )

    @property
    def flags(self) -> int:
        return (
            abi.VENDOR * self.options.vendor
            | abi.BASELINE * self.options.baseline
            | abi.REPRODUCIBLE * self.options.reproducible
            | abi.SYNCHRONISES * self.options.synchronises
            | abi.OWN_STREAM * (self.framework.is_functional and self.device == "cuda")
        )


def function_name(function: object) -> str:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    return "kernel" if name == "<lambda>" else as_name(name)
