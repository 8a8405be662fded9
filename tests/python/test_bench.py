"""gh.bench, its report, Ctrl-C, and the pytest plugin."""

import json
import os
import signal

import numpy as np
import pytest

import gpuharness as gh

X = gh.array(1000)
BRIEFLY = {"budget_s": 0, "min_samples": 6}


def double(x):
    return 2 * x


def test_a_report_prints_as_the_table_and_saves_for_compare(tmp_path, python):
    kernels = {"by adding": lambda x: x + x, "plain": gh.Variant(double, vendor=True)}
    report = gh.bench(kernels, X, reference=double, timing=BRIEFLY, name="twice", flops=1000)
    assert list(report.seconds) == ["by_adding", "plain"]
    assert all(case["timing"]["interleaved"] for case in report.cases.values())
    rates = report.cases["plain"]["throughput"]
    assert rates["bytes_per_s"] / rates["flops_per_s"] == pytest.approx(8, rel=1e-3)
    assert "x plain" in str(report)
    assert "2 passed" in report._repr_html_()

    folder = report.save(tmp_path / "run")
    assert json.loads((folder / "results.json").read_text()) == report.results
    assert "python/twice" in (folder / "report.html").read_text()
    compared = python("-m", "gpuharness", "compare", "run", "run")
    assert compared.returncode == 0, compared.stderr


def test_saving_replaces_no_file_of_the_user(tmp_path):
    (tmp_path / "results.json").write_text("mine")
    with pytest.raises(ValueError, match=r"results\.json"):
        gh.check(double, X, reference=double).save(tmp_path)
    assert (tmp_path / "results.json").read_text() == "mine"


def test_a_notebook_shows_a_kernels_text_as_text():
    def hostile(x):
        raise ValueError("<script>")

    with pytest.raises(gh.CheckFailed) as raised:
        gh.check(hostile, X, reference=double)
    assert "&lt;script&gt;" in raised.value.report._repr_html_()


def test_a_kernel_that_goes_wrong_while_it_is_timed_gets_no_time():
    launches = []

    def tiring(x):
        launches.append(id(x))
        return 2 * x if launches.count(id(x)) < 9 else x

    with pytest.raises(gh.CheckFailed, match="in a timed launch") as raised:
        gh.bench({"tiring": tiring, "plain": double}, X, reference=double, timing=BRIEFLY)
    assert list(raised.value.report.seconds) == ["plain"]


@pytest.mark.parametrize("launch", [1, 3, 12])
def test_ctrl_c_ends_the_run_and_the_next_one_works(launch):
    launches = []

    def interrupted(x):
        launches.append(1)
        if len(launches) == launch:
            os.kill(os.getpid(), signal.SIGINT)
        return np.add(x, x)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            gh.bench(interrupted, X, reference=double, timing={"min_samples": 50})
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(launches) == launch
    gh.check(interrupted, X, reference=double)


def test_pytest_shows_the_diagnosis_and_saves_one_report(python, tmp_path):
    tests = """
        import gpuharness as gh

        def test_twice():
            for _ in range(2):
                gh.check(lambda x: x + x, gh.array(100), reference=lambda x: 2 * x)

        def test_wrong():
            gh.check(lambda x: x + 1, gh.array(100), reference=lambda x: 2 * x)
    """
    ran = python(
        *("-m", "pytest", "-p", "gpuharness.pytest_plugin", "--gpuharness-report", "out"),
        files={"test_mine.py": tests},
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
    )
    assert ran.returncode == 1
    assert "CheckFailed: python/test_wrong/kernel/x=float32:100: 100 of 100" in ran.stdout
    assert "checks.py" not in ran.stdout
    assert "out/report.html" in ran.stdout
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert [(case["op"], case["status"]) for case in results["cases"]] == [
        ("python/test_twice", "passed"),
        ("python/test_twice-2", "passed"),
        ("python/test_wrong", "failed"),
    ]
    assert (results["summary"]["passed"], results["summary"]["failed"]) == (2, 1)
