"""Runs one problem through the engine, in the calling process."""

import ctypes
import inspect
import json
import numbers
import re
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from . import abi
from .arguments import Input
from .boundary import Boundary
from .library import ask, library
from .open_problem import OpenProblem
from .parameters import choose
from .problem import as_name
from .publication import Publication, PublishedOperation
from .variant import PlacedVariant

__tracebackhide__ = True  # for pytest

PLUGIN = "python"

# The engine has one loader, one stream and one timer in a process.
engine_lock = threading.RLock()


def labels_of(problem: OpenProblem) -> dict[str, str]:
    """The arguments as parameters, so that a case's id tells problems apart."""
    labels = {}
    for name, argument in problem.problem.read.items():
        if isinstance(argument, Input):
            labels[name] = str(argument.layout)
            if drawn := argument.values:
                labels[name] += f":{drawn.name}:{drawn.a:g}:{drawn.b:g}"
        elif isinstance(argument, numbers.Real | None):
            labels[name] = str(argument)
        elif isinstance(argument, str | tuple):
            labels[name] = as_name(str(argument))[:64]
    return labels


def source_of(variants: Sequence[PlacedVariant]) -> str:
    """The results record its hash, as they do that of a plugin's file."""
    sources = []
    for variant in variants:
        with suppress(OSError, TypeError):
            sources.append(inspect.getsource(variant.options.function))
    return "\n".join(sources)


def write_config(folder: Path, source: str, config: dict[str, object]) -> Path:
    (folder / "kernels.py").write_text(source, errors="replace")
    file = folder / "config.yaml"
    file.write_text(json.dumps({"plugins": ["kernels.py"], **config}))
    return file


def run_embedded(
    problem: OpenProblem,
    variants: Sequence[PlacedVariant],
    benchmark: dict[str, object],
    seed: int,
    boundary: Boundary,
) -> dict[str, Any]:
    """`benchmark` has keys of a config's benchmark. Returns the reply of gpuharness_run."""
    labels = labels_of(problem)

    def open_problem(call: abi.Problem) -> OpenProblem:
        for name, label in labels.items():
            choose(call, name, [label])
        return problem

    operation = variants[0].operation
    published = PublishedOperation(operation.partition("/")[2], "", open_problem)
    publication = Publication(PLUGIN, [published], variants, boundary)

    @abi.ScriptLoader  # type: ignore[untyped-decorator]
    def loader(file: bytes, plugin: Any, error: Any) -> int:
        plugin[0] = ctypes.pointer(publication.plugin)
        return abi.OK

    on_gpu = [each.framework for each in variants if each.device == "cuda"]
    usable = {framework: framework.current_gpu() for framework in on_gpu}
    usable = {framework: gpu for framework, gpu in usable.items() if gpu is not None}
    names = [each.name for each in variants]
    config: dict[str, object] = {
        "seed": seed,
        "device": "auto" if on_gpu else "host",
        "benchmarks": [{"op": operation, "variants": names, "params": labels, **benchmark}],
    }
    with engine_lock, ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for framework in usable:
            stack.enter_context(framework.keeping_stream())
        stack.enter_context(boundary.watching_for_interrupts())
        library().gpuharness_set_script_loader(loader)
        try:
            return ask(
                "gpuharness_run",
                config=str(write_config(folder, source_of(variants), config)),
                check_only=benchmark["timing"] is False,
                gpu=next(iter(usable.values()), None),
            )
        except ValueError as error:  # the user has never seen the files that it names
            place = re.escape(str(folder)) + r"/\S+: "
            raise ValueError(re.sub(place, "", str(error))) from None
