"""Works out what a variant's function is called with, and what it must return."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import abi
from .boundary import Refusal
from .buffers import Buffer
from .open_problem import OpenProblem
from .variant import PlacedVariant


@dataclass
class Call:
    """A Buffer among the arguments stands for an array over it."""

    positional: list[object]
    keywords: dict[str, object]
    outputs: list[Buffer]
    returned: list[Buffer]  # the outputs that it is not given


class Binder:
    def __init__(self, variant: PlacedVariant, setup: abi.Setup) -> None:
        self.variant = variant
        self.setup = setup
        self.buffers: list[Buffer] = []
        while buffer := setup.buffer_at(setup.context, len(self.buffers)):
            self.buffers.append(Buffer.from_abi(len(self.buffers), buffer.contents))
        self.knobs = {
            name: setup.knob(setup.context, name.encode()) for name in variant.options.knobs
        }

    def bind(self, problem: OpenProblem | None) -> Call:
        """`problem` is None for a variant of another plugin's operation."""
        options = self.variant.options
        if problem:
            self.buffers = problem.buffers
        if options.depth is not None:
            depth = self.run_untimed(options.depth) if callable(options.depth) else options.depth
            self.setup.depth(self.setup.context, depth)
        made = dict(self.run_untimed(options.set_up)) if options.set_up else {}
        is_functional = self.variant.framework.is_functional

        positional: list[object] = []
        if problem is None:
            usable = [each for each in self.buffers if not (is_functional and each.is_output)]
            known = {each.name: each for each in usable} | self.knobs | made
            keywords = self.by_name(options.function, known) | made
        else:
            positional = self.as_inputs(problem.arguments) if is_functional else problem.arguments
            keywords = self.knobs | made
        given = {
            each.index for each in (*positional, *keywords.values()) if isinstance(each, Buffer)
        }
        outputs = [each for each in self.buffers if each.is_output]
        return Call(positional, keywords, outputs, [o for o in outputs if o.index not in given])

    def as_inputs(self, arguments: list[object]) -> list[object]:
        """Leaves out the outputs, but keeps the inputs that they overwrite."""
        kept: list[object] = []
        for argument in arguments:
            if not isinstance(argument, Buffer) or not argument.is_output:
                kept.append(argument)
            elif argument.overwrites is not None:
                kept.append(self.buffers[argument.overwrites])
        return kept

    def run_untimed(self, function: Callable[..., Any]) -> Any:
        inputs = {each.name: each for each in self.buffers if not each.is_output}
        arguments = self.by_name(function, inputs | self.knobs)
        for name, buffer in arguments.items():
            if not isinstance(buffer, Buffer):
                continue
            if not buffer.is_constant:
                raise Refusal(f'its set-up asks for the input "{name}", which is not constant')
            address = self.setup.buffers[buffer.index]
            arguments[name] = self.variant.framework.view(
                address, buffer.layout, self.variant.device
            )
        return function(**arguments)

    def by_name(self, function: Callable[..., object], known: dict[str, Any]) -> dict[str, object]:
        """Any other name that has no default in the function is one of the problem's parameters."""
        found: dict[str, object] = {}
        for name, wanted in inspect.signature(function).parameters.items():
            is_single = wanted.kind not in (wanted.VAR_POSITIONAL, wanted.VAR_KEYWORD)
            if name in known:
                found[name] = known[name]
            elif is_single and wanted.default is wanted.empty:
                found[name] = self.parameter(name)
        return found

    def parameter(self, name: str) -> object:
        value = self.setup.parameter(self.setup.context, name.encode(), abi.VALUE_TEXT)
        if not value:
            raise Refusal(f'it asks for "{name}", which does not exist')
        text = value.contents.text.decode()
        try:
            parsed = json.loads(text)
        except ValueError:
            return text
        return parsed if isinstance(parsed, int | float) else text
