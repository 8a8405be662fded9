"""A problem's buffers, its generator and its reference, as the engine calls them."""

import ctypes
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from numpy.typing import NDArray

from . import abi, inputs
from .arguments import Input, Output
from .arithmetic import arithmetic_from_abi
from .buffers import Buffer
from .elements import DTYPES, widened
from .expectations import Expectation
from .layout import Layout
from .problem import Problem
from .tracked import Arithmetic, Given, Result, run_reference

__tracebackhide__ = True  # for pytest


class OpenProblem:
    """A problem whose buffers are known."""

    def __init__(self, problem: Problem, kernel_frameworks: Sequence[str]) -> None:
        self.problem = problem
        self.framework = problem.framework_of_reference(kernel_frameworks)
        self.buffers: list[Buffer] = []
        self.inputs = {
            name: self.add(name, each.layout, is_constant=each.is_constant, source=each)
            for name, each in problem.read.items()
            if isinstance(each, Input)
        }
        layouts = self.output_layouts()
        names = iter(problem.read)
        # For the kernel: a Buffer in place of each array.
        self.arguments: list[object] = []
        for given in problem.given:
            if isinstance(given, Output):
                self.arguments.append(self.add_output(layouts))
                continue
            buffer = self.inputs.get(next(names))
            if buffer and buffer.source and buffer.source.is_overwritten:
                buffer = self.add(buffer.name, buffer.layout, True, buffer.index)
            self.arguments.append(buffer or given)
        while len(self.outputs) < len(layouts):
            self.add_output(layouts)

    @property
    def outputs(self) -> list[Buffer]:
        return [buffer for buffer in self.buffers if buffer.is_output]

    def add(self, name: str, layout: Layout, *more: Any, **options: Any) -> Buffer:
        self.buffers.append(Buffer(len(self.buffers), name, layout, *more, **options))
        return self.buffers[-1]

    def add_output(self, layouts: list[Layout]) -> Buffer:
        number = len(self.outputs)
        return self.add(f"output{number if len(layouts) > 1 else ''}", layouts[number], True)

    def output_layouts(self) -> list[Layout]:
        """Runs the reference, unless the problem gives every shape and type."""
        problem = self.problem
        wanted = [
            Output(like=each.layout) if isinstance(each, Input) else each
            for each in (*problem.given, *(problem.returns or ()))
            if isinstance(each, Output) or (isinstance(each, Input) and each.is_overwritten)
        ]
        if problem.returns is not None:
            with suppress(LookupError):
                return [layout_of(output, None) for output in wanted]
        values = {b.name: inputs.stand_in(b.source) for b in self.inputs.values() if b.source}
        results = self.run_reference(values, Arithmetic(), tracked=False)
        if problem.returns is None:
            wanted += [Output()] * (len(results) - len(wanted))
        layouts = [layout_of(*pair) for pair in zip(wanted, results, strict=False)]
        check_results(results, layouts, max(len(wanted), 1))
        return layouts

    def run_reference(
        self, values: dict[str, NDArray[Any]], arithmetic: Arithmetic, tracked: bool
    ) -> list[Result]:
        read = self.problem.read

        def reference(*arguments: Any) -> object:
            pairs = list(zip(arguments, read.values(), strict=True))
            for new, old in pairs:
                if self.framework == "torch" and isinstance(old, Input) and old.requires_grad:
                    new.requires_grad_()
            results = self.problem.reference(*arguments)
            if results is not None:
                return results
            # It has worked in place.
            return tuple(new for new, old in pairs if isinstance(old, Input) and old.is_overwritten)

        arguments = [
            Given(values[name], each.layout.dtype) if isinstance(each, Input) else each
            for name, each in read.items()
        ]
        return run_reference(reference, arguments, self.framework, arithmetic, tracked=tracked)

    def declare(self, call: abi.Problem) -> None:
        for buffer in self.buffers:
            call.buffer(call.context, ctypes.byref(buffer.to_abi()))
        layouts = [buffer.layout for buffer in self.buffers]
        sizes = (min(math.prod(each.shape), each.count) * each.element_bytes for each in layouts)
        is_double = any(each.dtype in ("float64", "complex128") for each in layouts)
        work = abi.Work(
            bytes=sum(sizes) if self.problem.bytes is None else self.problem.bytes,
            flops=self.problem.flops,
            flop_type=DTYPES.index("float64" if is_double else "float32"),
            nominal=self.problem.bytes is None,
        )
        call.work(call.context, ctypes.byref(work))
        # At the least, the reference holds a double for each input and four for each output.
        doubles = sum(each.layout.count * (4 if each.is_output else 1) for each in self.buffers)
        call.working_memory(call.context, 8 * doubles)

    def generate(self, call: abi.Generate) -> None:
        for buffer in self.buffers:
            if buffer.source:
                inputs.fill(call, buffer, buffer.source)

    def state_outputs(self, call: abi.Reference) -> None:
        values = {
            name: widened(buffer.layout.on_host(call.buffers[buffer.index]), buffer.layout.dtype)
            for name, buffer in self.inputs.items()
        }
        tolerance = self.problem.tolerance
        results = self.run_reference(values, arithmetic_from_abi(call.arithmetic), not tolerance)
        check_results(results, [buffer.layout for buffer in self.outputs], len(self.outputs))
        for buffer, result in zip(self.outputs, results, strict=True):
            arrays = call.expected[buffer.index].contents
            expectation = Expectation(arrays, buffer.layout, call.input_set, tolerance)
            expectation.state(result.stored_as(buffer.layout.dtype))
            if result.used_arithmetic:
                call.used_arithmetic[0] = 1


def layout_of(output: Output, result: Result | None) -> Layout:
    """Raises LookupError if that takes a result, and there is none."""
    if output.like:
        return output.like
    if output.shape is not None and output.dtype:
        return Layout.row_major(output.dtype, output.shape)
    if result is None:
        raise LookupError
    shape = result.shape if output.shape is None else output.shape
    return Layout.row_major(output.dtype or result.dtype, shape)


def check_results(results: list[Result], layouts: list[Layout], count: int) -> None:
    if len(results) != count:
        raise ValueError(
            f"the reference must return {count} array{'s' * (count != 1)}, "
            f"and it returned {len(results)}."
        )
    for number, (result, layout) in enumerate(zip(results, layouts, strict=True)):
        if tuple(result.shape) != layout.shape:
            raise ValueError(
                f"result {number} of the reference has the shape {tuple(result.shape)}, "
                f"and its output has the shape {layout.shape}."
            )
