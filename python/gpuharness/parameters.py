"""Declares an operation's parameters to the engine, which returns the config's values."""

import ctypes
import inspect
import sys
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from . import abi
from .elements import DTYPES

Value = bool | int | float | str


def choose(call: abi.Problem, name: str, choices: Sequence[str]) -> str:
    """The first choice is the default."""
    words = (ctypes.c_char_p * len(choices))(*(choice.encode() for choice in choices))
    return choices[int(call.choice(call.context, name.encode(), b"", words, len(choices)))]


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    choices: tuple[str, ...]

    def declare(self, call: abi.Problem) -> Value:
        start = (call.context, self.name.encode(), b"", self.default)
        if isinstance(self.default, str):
            others = [choice for choice in self.choices if choice != self.default]
            return choose(call, self.name, [self.default, *others])
        if isinstance(self.default, bool):
            return bool(call.boolean(*start))
        if isinstance(self.default, int):
            return int(call.integer(*start, -(2**63), 2**63 - 1))
        return float(call.real(*start, -sys.float_info.max, sys.float_info.max))


def parameters_of(function: Callable[..., object]) -> list[Parameter]:
    parameters = []
    for name, declared in inspect.signature(function, eval_str=True).parameters.items():
        default, hint = declared.default, declared.annotation
        choices = typing.get_args(hint) if typing.get_origin(hint) is typing.Literal else DTYPES
        where = f'the parameter "{name}" of {function.__name__}'
        if not isinstance(default, Value):
            raise TypeError(f"{where} needs a default that is an int, a float, a bool or a str.")
        if isinstance(default, str) and default not in choices:
            raise TypeError(f'{where} needs its choices, as in {name}: Literal["{default}", ...].')
        parameters.append(Parameter(name, float(default) if hint is float else default, choices))
    return parameters
