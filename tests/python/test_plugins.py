"""A .py file as a plugin of the command."""

import json

import pytest

PLUGIN = """
    import ctypes
    import time
    from typing import Literal

    import numpy as np
    from neighbour import scaled

    import gpuharness as gh

    plugin = gh.Plugin("mine")

    @plugin.operation
    def scale(n: int = 100, factor: float = 2, dtype: str = "float32",
              sign: Literal["plus", "minus"] = "plus", twice: bool = False):
        '''Multiplies by a factor.'''
        factor *= (-1 if sign == "minus" else 1) * (2 if twice else 1)
        return gh.Problem(gh.array(n, dtype), factor, reference=lambda x, factor: x * factor)

    @scale.variant(knobs={"pieces": [1, 2, 4]})
    def right(x, factor, pieces):
        return np.concatenate([scaled(piece, factor) for piece in np.array_split(x, pieces)])

    @scale.variant
    def crashes(x, factor):
        ctypes.string_at(8)

    @scale.variant
    def hangs(x, factor):
        time.sleep(100)

    @scale.variant
    def raises(x, factor):
        return x.reshape(7, 7)
"""
FILES = {"mine.py": PLUGIN, "neighbour.py": "def scaled(x, factor): return x * factor"}


@pytest.fixture
def command(python, tmp_path):
    """Runs a subcommand on a config of one benchmark. `.cases` has the records by variant."""

    def run(subcommand, benchmark, *options, files=FILES):
        config = f"plugins: [mine.py]\ndevice: host\nbenchmarks:\n  - {benchmark}\n"
        arguments = ("-m", "gpuharness", subcommand, "mine.yaml", "--out", "out", *options)
        ran = python(*arguments, files=files | {"mine.yaml": config})
        if (results := tmp_path / "out/results.json").exists():
            ran.cases = {case["variant"]: case for case in json.loads(results.read_text())["cases"]}
        return ran

    return run


def test_a_crash_a_hang_and_an_exception_each_end_only_their_case(command):
    benchmark = "{op: mine/scale, variants: [crashes, hangs, raises, right], timing: {budget_s: 0}}"
    ran = command("run", benchmark, "--timeout", "3")
    assert ran.returncode == 1
    statuses = [case["status"] for case in ran.cases.values()]
    assert statuses == ["crashed", "timeout", "failed", "passed"]
    line = PLUGIN.lstrip().split("\n").index("        return x.reshape(7, 7)") + 1
    assert f"mine.py:{line}: ValueError" in ran.cases["raises"]["reason"]
    assert "return x.reshape(7, 7)" in ran.stderr
    assert ran.cases["right"]["timing"]["median_s"] > 0


def test_parameters_and_knobs_come_from_the_config(command):
    params = {"n": 33, "factor": 0.5, "dtype": "float64", "sign": "minus", "twice": True}
    benchmark = (
        f"{{op: mine/scale, variants: [right], params: {json.dumps(params)}, knobs: {{pieces: 4}}}}"
    )
    ran = command("run", benchmark, "--check-only", "--in-process")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert ran.cases["right"]["params"] == params
    assert ran.cases["right"]["knobs"] == {"pieces": 4}
    assert ran.cases["right"]["memory"]["buffer_bytes"] == 2 * 33 * 8


def test_audit_tune_and_list_take_a_script(command, python):
    benchmark = "{op: mine/scale, variants: [right], timing: {budget_s: 0}}"
    audited = command("audit", benchmark)
    assert audited.returncode == 0, audited.stdout + audited.stderr
    tuned = command("tune", benchmark)
    assert tuned.returncode == 0, tuned.stdout + tuned.stderr
    assert "pieces=" in tuned.stdout
    listed = python("-m", "gpuharness", "list", "mine/scale", "--plugin", "mine.py")
    assert "Multiplies by a factor." in listed.stdout


def test_a_python_variant_is_judged_by_a_cpp_operation(command):
    plugin = """
        import numpy as np
        import gpuharness as gh

        plugin = gh.Plugin("mine")
        scan = plugin.extend("scan/exclusive_sum")

        @scan.variant
        def returns(input, init):
            return np.cumsum(input, dtype=input.dtype) - input + init

        @scan.variant(set_up=lambda n: {"last": n - 1})
        def writes(input, output, init, last):
            output[0] = 0
            np.cumsum(input[:last], out=output[1:])
            output += init

        @scan.variant
        def inclusive(input, init):
            return {"output": np.cumsum(input, dtype=input.dtype) + init}

        @scan.variant
        def misspelt(input, inti):
            return input
    """
    variants = "[returns, writes, inclusive, misspelt]"
    benchmark = f"{{op: scan/exclusive_sum, variants: {variants}, params: {{n: 999, init: 5}}}}"
    ran = command("run", benchmark, "--check-only", files={"mine.py": plugin})
    assert [case["status"] for case in ran.cases.values()] == 2 * ["passed"] + 2 * ["failed"]
    assert 'Did you mean "init"?' in ran.cases["misspelt"]["reason"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "mine.py: must make one plugin"),
        ("x = (", "SyntaxError"),
        ("\nx = 1\nimport absent_module", "mine.py:2: ModuleNotFoundError"),
        (PLUGIN.replace("n: int = 100", "n: int"), 'the parameter "n" of scale needs a default'),
        (PLUGIN.replace("return gh.Problem", "gh.Problem"), "must return a gh.Problem"),
    ],
)
def test_a_bad_script_is_named_with_its_cause(command, text, message):
    ran = command("run", "{op: mine/scale}", files=FILES | {"mine.py": text})
    assert ran.returncode == 2
    assert message in ran.stderr
