"""gh.check and gh.bench."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .boundary import Boundary
from .embedded import PLUGIN, run_embedded
from .open_problem import OpenProblem
from .problem import Problem, as_name
from .report import CheckFailed, Report
from .variant import PlacedVariant, Variant, function_name

__tracebackhide__ = True  # for pytest

Kernel = Callable[..., object] | Variant

PROBLEM_OPTIONS = inspect.signature(Problem).parameters.keys() - {"arguments", "reference"}
VARIANT_OPTIONS = inspect.signature(Variant).parameters.keys() - {"function", "name"}
RUN_OPTIONS = {"name", "seed", "repeat", "input_sets"}


@dataclasses.dataclass
class RunningTest:
    """The pytest plugin sets `current_test` to one of these."""

    name: str
    reports: list[Report] = dataclasses.field(default_factory=list)


current_test: RunningTest | None = None


def check(
    kernel: Kernel, *arguments: object, reference: Callable[..., object], **options: Any
) -> Report:
    """Checks kernel(*arguments) against the reference, and raises CheckFailed unless it passes.

    An argument is gh.array, gh.output, gh.inout, gh.constant, an example tensor or a scalar. The
    reference is plain NumPy or PyTorch, and needs no tolerance. The options include `arithmetic`,
    `framework`, `device`, `input_sets` and `seed`; docs/python.md lists them all.
    """
    return run([as_variant(kernel)], arguments, reference, False, options)


def bench(
    kernels: Kernel | Mapping[str, Kernel],
    *arguments: object,
    reference: Callable[..., object],
    timing: Mapping[str, object] | None = None,
    **options: Any,
) -> Report:
    """Checks each kernel as `check` does, and then times them in turns, with a cold cache."""
    if not isinstance(kernels, Mapping):
        variants = [as_variant(kernels)]
    elif kernels:
        variants = [dataclasses.replace(as_variant(k), name=as_name(n)) for n, k in kernels.items()]
    else:
        raise ValueError("gh.bench was given no kernel.")
    return run(variants, arguments, reference, {"interleave": True, **(timing or {})}, options)


def as_variant(kernel: Kernel) -> Variant:
    return kernel if isinstance(kernel, Variant) else Variant(kernel)


def only(names: set[str], options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names}


def with_shared_options(variant: Variant, options: dict[str, Any]) -> Variant:
    unset = {name for name in VARIANT_OPTIONS if not getattr(variant, name)}
    return dataclasses.replace(variant, **only(unset, options))


def run(
    variants: list[Variant],
    arguments: Sequence[object],
    reference: Callable[..., object],
    timing: object,
    options: dict[str, Any],
) -> Report:
    known = PROBLEM_OPTIONS | VARIANT_OPTIONS | RUN_OPTIONS
    if unknown := options.keys() - known:
        raise TypeError(
            f'there is no option "{min(unknown)}". The options are {", ".join(sorted(known))}. '
            "Give the kernel's own keyword arguments with functools.partial."
        )
    problem = Problem(*arguments, reference=reference, **only(PROBLEM_OPTIONS, options))
    variants = [with_shared_options(variant, options) for variant in variants]
    opened = OpenProblem(problem, [each.own_framework(problem.examples) or "" for each in variants])
    name = options.get("name") or (current_test.name if current_test else function_name(reference))
    operation = f"{PLUGIN}/{as_name(name)}"
    placed = [
        PlacedVariant.place(operation, v, opened.framework, problem.examples) for v in variants
    ]

    tracebacks: list[str] = []
    benchmark = {"timing": timing, **only({"repeat", "input_sets"}, options)}
    boundary = Boundary(tracebacks.append)
    reply = run_embedded(opened, placed, benchmark, options.get("seed", 1), boundary)
    report = Report(json.loads(reply["results"]), reply["table"].rstrip())
    if current_test:
        current_test.reports.append(report)
    cases = report.cases.values()
    if boundary.no_rule and not any("memory" in case for case in cases):  # no kernel was set up
        raise boundary.no_rule
    skipped = [f"{c['id']}: skipped: {c['reason']}" for c in cases if c["status"] == "skipped"]
    if not skipped and not reply["failures"]:
        return report
    failures = [] if len(skipped) == len(cases) else reply["failures"]
    failure = CheckFailed("\n".join([*failures, *skipped, *dict.fromkeys(tracebacks)]).rstrip())
    failure.report = report
    raise failure
