"""One run of a reference."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from .formats import Arithmetic
from .number import declaring, precision_of
from .result import Given, Result

FRAMEWORKS = {"numpy": ".numpy_run", "torch": ".torch_run"}
Item = TypeVar("Item")


def _outputs(reference: Callable[..., Any], *arguments: Any) -> list[Any]:
    returned = reference(*arguments)
    outputs = list(returned) if isinstance(returned, tuple | list) else [returned]
    if not outputs or any(output is None for output in outputs):
        raise TypeError(
            f"a reference must return an array, or a tuple of arrays, and not {returned!r}"
        )
    return outputs


def run_reference(
    reference: Callable[..., Any],
    arguments: Sequence[Any],
    framework: str,
    arithmetic: Arithmetic,
    tracked: bool = True,
) -> list[Result]:
    """Calls the reference with an array of the framework for each `Given` among the arguments.

    With `tracked=False` it runs in plain double, and may use any function of the framework.
    """
    if framework not in FRAMEWORKS:
        raise ValueError(f'a reference is written in "numpy" or "torch", and not {framework!r}')
    runner = importlib.import_module(FRAMEWORKS[framework], __package__)
    call = partial(_outputs, reference)
    dtypes = [x.dtype for x in arguments if isinstance(x, Given)]
    if not tracked:
        with declaring(arithmetic, dtypes):
            values = runner.run_in_double(call, arguments)
        types = cache(partial(runner.output_types, call, arguments))
        return [Result(x, partial(_item, types, k)) for k, x in enumerate(values)]

    def run(for_double_output: bool) -> list[Result]:
        with declaring(arithmetic, dtypes, for_double_output):
            return [
                Result(
                    x,
                    partial(str, dtype),
                    precision_of(x.source),
                    None if for_double_output else partial(_item, second_run, k),
                )
                for k, (x, dtype) in enumerate(runner.run_tracked(call, arguments))
            ]

    second_run = cache(partial(run, True))
    return run(False)


def _item(make_all: Callable[[], Sequence[Item]], k: int) -> Item:
    return make_all()[k]
