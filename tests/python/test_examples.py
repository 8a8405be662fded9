"""The files of examples/python. Without a GPU, Triton's interpreter runs them at small sizes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]


def run_python(*arguments):
    torch = pytest.importorskip("torch")
    interpret = {"TRITON_INTERPRET": "0" if torch.cuda.is_available() else "1"}
    subprocess.run(
        [sys.executable, *arguments],
        cwd=SOURCE / "examples/python",
        env=os.environ | interpret,
        check=True,
    )


def verdicts(folder):
    cases = json.loads((folder / "results.json").read_text())["cases"]
    return {(case["op"], case["variant"], case["status"]) for case in cases}


@pytest.mark.parametrize(
    ("example", "framework", "sizes", "kernels"),
    [
        # The interpreter truncates to bfloat16 instead of rounding, which the check rejects.
        ("triton_softmax", "triton", (5, 100, "float16"), {"triton", "torch"}),
        ("triton_matmul", "triton", (130, 40, 70), {"triton", "torch"}),
        ("layer_norm_backward", "triton", (11, 100), {"backward"}),
        ("cupy_raw_kernel", "cupy", (1000,), {"diffuse"}),
        ("jax_rms_norm", "jax", (5, 100), {"rms_norm"}),
    ],
)
def test_the_example_passes(example, framework, sizes, kernels, tmp_path):
    pytest.importorskip(framework)
    run_python("-c", f"import {example}; {example}.bench{sizes}.save({str(tmp_path)!r})")
    assert {each[1:] for each in verdicts(tmp_path)} == {(name, "passed") for name in kernels}


def test_the_frameworks_variants_of_the_built_in_operations_pass(tmp_path):
    pytest.importorskip("jax")
    run_python("-m", "gpuharness", "run", "builtin:python", "--check-only", "--out", tmp_path)
    operations = (
        "cert/check_cert",
        "hmc/gradient",
        "hmc/trajectory",
        "scan/inclusive_sum",
        "spline/two_body_grad_lapl",
    )
    wanted = {(op, "jax", "passed") for op in operations}
    assert verdicts(tmp_path) >= wanted | {("scan/inclusive_sum", "torch", "passed")}
