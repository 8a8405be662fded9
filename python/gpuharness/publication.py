"""Presents operations and variants to the engine as a gh_plugin."""

import ctypes
import itertools
import platform
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from . import abi
from .arithmetic import arithmetic_to_abi
from .boundary import Boundary
from .launcher import Launcher
from .open_problem import OpenProblem
from .variant import PlacedVariant


@dataclass(frozen=True)
class PublishedOperation:
    name: str  # without the plugin's
    summary: str
    open: Callable[[abi.Problem], OpenProblem]  # declares the parameters


def pointers_to(struct: type[abi.Sized], items: Sequence[abi.Sized]) -> Any:
    return (ctypes.POINTER(struct) * len(items))(*map(ctypes.pointer, items))


def with_functions(struct: abi.Sized, **functions: Callable[..., object]) -> Any:
    """The struct keeps the functions alive."""
    for name, function in functions.items():
        setattr(struct, name, type(getattr(struct, name))(function))
    return struct


def knob_to_abi(name: str, values: Sequence[int]) -> abi.Knob:
    return abi.Knob(
        name=name.encode(),
        fallback=values[0],
        min=min(values),
        max=max(values),
        values=(ctypes.c_int64 * len(values))(*values),
        value_count=len(values),
    )


def describe_python(variants: Sequence[PlacedVariant]) -> str:
    """It stands where a library names its compiler."""
    used = {name for each in variants for name in (each.framework.name, *each.options.libraries)}
    versions = [f"{name} {sys.modules[name].__version__}" for name in sorted(used & {*sys.modules})]
    return ", ".join([f"Python {platform.python_version()}", *versions])


class Publication:
    """It must outlast the engine's use of `plugin`. Instances and plans are numbers."""

    def __init__(
        self,
        name: str,
        operations: Sequence[PublishedOperation],
        variants: Sequence[PlacedVariant],
        boundary: Boundary,
    ) -> None:
        self.run = boundary.run
        self.numbers = itertools.count(1)
        self.problems: dict[int, OpenProblem] = {}
        self.launchers: dict[int, Launcher] = {}
        self.plugin = abi.Plugin(
            abi_version=abi.VERSION,
            name=name.encode(),
            compiler=describe_python(variants).encode(),
            operations=pointers_to(abi.Operation, [self.operation(each) for each in operations]),
            operation_count=len(operations),
            variants=pointers_to(abi.Variant, [self.variant(each) for each in variants]),
            variant_count=len(variants),
        )

    def operation(self, operation: PublishedOperation) -> abi.Sized:
        def open_problem(call: abi.Problem, instance: Any) -> None:
            problem = operation.open(call)
            problem.declare(call)
            instance[0] = number = next(self.numbers)
            self.problems[number] = problem

        def calling(method: Callable[[OpenProblem, Any], None]) -> Callable[..., int]:
            return lambda _, number, call, error: self.run(
                lambda: method(self.problems[number], call.contents), error
            )

        struct: abi.Sized = with_functions(
            abi.Operation(name=operation.name.encode(), summary=operation.summary.encode()),
            open=lambda _, call, out, error: self.run(lambda: open_problem(call[0], out), error),
            close=lambda _, number: self.problems.pop(number),
            generate=calling(OpenProblem.generate),
            reference=calling(OpenProblem.state_outputs),
        )
        return struct

    def variant(self, variant: PlacedVariant) -> abi.Sized:
        def set_up(instance: int | None, setup: abi.Setup, plan: Any) -> None:
            launcher = Launcher(variant, self.problems[instance] if instance else None, setup)
            plan[0] = number = next(self.numbers)
            self.launchers[number] = launcher

        knobs = [knob_to_abi(*each) for each in variant.options.knobs.items()]
        described = abi.Variant(
            operation=variant.operation.encode(),
            name=variant.name.encode(),
            backend=abi.BACKENDS.index(variant.device),
            flags=variant.flags,
            knobs=pointers_to(abi.Knob, knobs),
            knob_count=len(knobs),
            arithmetic=arithmetic_to_abi(variant.arithmetic),
        )
        run, launchers = self.run, self.launchers
        struct: abi.Sized = with_functions(
            described,
            set_up=lambda _, it, call, out, error: run(lambda: set_up(it, call[0], out), error),
            launch=lambda _, it, plan, call, error: run(launchers[plan].launch, error),
            prepare=lambda _, plan, error: run(launchers[plan].prepare, error),
            collect=lambda _, plan, error: run(launchers[plan].collect, error),
            tear_down=lambda _, plan: launchers.pop(plan),
        )
        return struct
