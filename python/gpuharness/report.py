"""What gh.check and gh.bench return."""

import html
import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .library import ask

Results = dict[str, Any]  # the contents of results.json


class Report:
    def __init__(self, results: Results, table: str) -> None:
        self.results = results
        self.table = table

    @property
    def cases(self) -> dict[str, dict[str, Any]]:
        """Each variant's record, as docs/results.md describes it."""
        return {case["variant"]: case for case in self.results["cases"]}

    @property
    def seconds(self) -> dict[str, float]:
        """The median time of each variant that was timed, with a cold cache."""
        return {name: c["timing"]["median_s"] for name, c in self.cases.items() if "timing" in c}

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Writes results.json and the other reports. Returns the folder, which is a new one if
        `folder` is reports/latest."""
        return save_results(self.results, folder)

    def __repr__(self) -> str:
        return self.table

    def _repr_html_(self) -> str:
        return f'<pre style="overflow-x: auto; white-space: pre">{html.escape(self.table)}</pre>'


class CheckFailed(AssertionError):  # noqa: N818, as in C++
    """Its text is the diagnosis of every variant that did not pass."""

    report: Report


CheckFailed.__module__ = "gpuharness"


def save_results(results: Results, folder: str | os.PathLike[str]) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "results.json")
        file.write_text(json.dumps(results))
        return Path(ask("gpuharness_save", results=str(file), folder=os.fspath(folder))["folder"])


def merged(runs: Sequence[Results]) -> Results:
    """As one run. Where ids would repeat, the later run's operation gets a number."""
    cases: dict[str, Results] = {}
    for run in runs:
        renamed, number = run["cases"], 1
        while any(case["id"] in cases for case in renamed):
            number += 1
            renamed = [with_suffix(case, f"-{number}") for case in run["cases"]]
        cases |= {case["id"]: case for case in renamed}

    environments = [run["environment"] for run in runs]
    devices = [device for each in environments for device in each["devices"]]
    devices.sort(key=lambda device: "limits" in device)
    plugins = [plugin for each in environments for plugin in each["plugins"]]
    environment = environments[0] | {
        "wall_s": round(sum(each["wall_s"] for each in environments), 3),
        "check_only": all(each["check_only"] for each in environments),
        "devices": list({device["backend"]: device for device in devices}.values()),
        "plugins": list({plugin["compiler"]: plugin for plugin in plugins}.values()),
    }
    return runs[0] | {"environment": environment, "cases": list(cases.values())}


def with_suffix(case: Results, suffix: str) -> Results:
    operation = case["op"] + suffix
    return case | {"op": operation, "id": operation + case["id"].removeprefix(case["op"])}
