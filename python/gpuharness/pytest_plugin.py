"""Names each check after its test, and saves them all with --gpuharness-report."""

from collections.abc import Generator
from pathlib import Path

import pytest

from . import checks
from .report import Results, merged, save_results

TEST = pytest.StashKey[checks.RunningTest]()


class ReportWriter:
    """It reads the tests' reports, which pytest-xdist sends over from its workers."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runs: list[Results] = []
        self.message = "no test made a check, so there is no report"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.runs += getattr(report, "gpuharness_results", [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self.runs:
            return
        try:
            self.message = (
                f"the report is {save_results(merged(self.runs), self.folder)}/report.html"
            )
        except ValueError as error:
            self.message = str(error)
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        terminalreporter.write_line(f"gpuharness: {self.message}")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("gpuharness").addoption(
        "--gpuharness-report",
        metavar="DIR",
        help="Save the results of every gh.check and gh.bench as one report",
    )


def pytest_configure(config: pytest.Config) -> None:
    folder = config.getoption("gpuharness_report")
    if folder and not hasattr(config, "workerinput"):
        config.pluginmanager.register(ReportWriter(config.invocation_params.dir / folder))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    checks.current_test = item.stash[TEST] = checks.RunningTest(item.name)
    try:
        return (yield)
    finally:
        checks.current_test = None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, object, object]:
    report = yield
    made = item.stash[TEST].reports
    if item.config.getoption("gpuharness_report"):
        vars(report)["gpuharness_results"] = [each.results for each in made]
    made.clear()
    return report
