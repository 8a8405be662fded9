"""What a .py plugin declares: operations, and variants of its own or of other plugins' ones."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, overload

from . import abi
from .boundary import Boundary, Refusal
from .frameworks.detection import libraries_used
from .open_problem import OpenProblem
from .parameters import Value, parameters_of
from .problem import Problem
from .publication import Publication, PublishedOperation
from .variant import PlacedVariant, Variant

Function = TypeVar("Function", bound=Callable[..., object])

KEPT_PROBLEMS = 16  # the engine opens a problem again for each input set


class Variants:
    """The variants that a plugin gives to one operation."""

    def __init__(self, operation: str) -> None:
        self.operation = operation  # plugin/name
        self.declared: list[Variant] = []

    @overload
    def variant(self, function: Function, /, **options: Any) -> Function: ...

    @overload
    def variant(self, /, **options: Any) -> Callable[[Function], Function]: ...

    def variant(self, function: Any = None, /, **options: Any) -> Any:
        """Adds a variant, as a decorator or by a call. The options are those of gh.Variant."""
        if function is None:
            return functools.partial(self.variant, **options)
        self.declared.append(Variant(function, **options))
        return function

    def fallback_framework(self) -> str:
        """For a variant whose code shows none."""
        return "numpy"

    def placed(self) -> list[PlacedVariant]:
        fallback = self.fallback_framework()
        return [PlacedVariant.place(self.operation, each, fallback) for each in self.declared]


class Operation(Variants):
    def __init__(self, plugin: str, function: Callable[..., Problem]) -> None:
        super().__init__(f"{plugin}/{function.__name__}")
        self.function = function
        self.parameters = parameters_of(function)
        self.problem_for = functools.lru_cache(KEPT_PROBLEMS)(self.make_problem)

    def fallback_framework(self) -> str:
        return "torch" if "torch" in libraries_used(self.function) else "numpy"

    def make_problem(self, **values: Value) -> OpenProblem:
        problem = self.function(**values)
        if not isinstance(problem, Problem):
            raise Refusal(f"it must return a gh.Problem, not {type(problem).__name__}.")
        return OpenProblem(problem, [each.own_framework() or "" for each in self.declared])

    def open(self, call: abi.Problem) -> OpenProblem:
        return self.problem_for(**{each.name: each.declare(call) for each in self.parameters})

    def published(self) -> PublishedOperation:
        summary = (inspect.getdoc(self.function) or "").partition("\n")[0]
        return PublishedOperation(self.function.__name__, summary, self.open)


class Plugin:
    """A .py file that holds one of these is a plugin."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.operations: list[Operation] = []
        self.extensions: list[Variants] = []

    def operation(self, function: Callable[..., Problem]) -> Operation:
        """Decorates a function that takes the parameters and returns a gh.Problem."""
        self.operations.append(Operation(self.name, function))
        return self.operations[-1]

    def extend(self, operation: str) -> Variants:
        """For adding variants to another plugin's operation, such as "scan/exclusive_sum"."""
        self.extensions.append(Variants(operation))
        return self.extensions[-1]

    def publish(self, boundary: Boundary) -> Publication:
        variants = [v for each in (*self.operations, *self.extensions) for v in each.placed()]
        return Publication(
            self.name, [op.published() for op in self.operations], variants, boundary
        )
