"""What only a GPU shows: streams, the hold, CUPTI and the sanitizer."""

import json
import subprocess

import numpy as np
import pytest

import gpuharness as gh

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="it needs a GPU")
X = gh.array(1 << 20)
BRIEFLY = {"timing": {"budget_s": 0.05}, "input_sets": ["large"]}


def double(x):
    return 2 * x


def in_torch(x):
    return torch.add(x, x)


def test_torch_is_held_and_traced_and_keeps_its_own_stream():
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        case = gh.bench(in_torch, X, reference=double, **BRIEFLY).cases["in_torch"]
        assert torch.cuda.current_stream() == stream
    assert (case["timing"]["method"], case["timing"]["held"]) == ("cupti", True)
    assert {"stream_order", "competing_kernel", "guard_pages"} <= set(case["defences"])
    assert "plugin" in case["defences_not_run"]["memcheck"]


def test_only_another_process_counts_as_sharing_the_gpu(python):
    torch.ones(1, device="cuda")  # gives this process a context
    environment = gh.check(in_torch, X, reference=double, input_sets=[]).results["environment"]
    query = ["--query-compute-apps=pid", "--format=csv,noheader", "-i", environment["gpu_uuid"]]
    users = subprocess.check_output(["nvidia-smi", *query], text=True).splitlines()
    assert environment["other_processes"] == (len(users) > 1)
    assert "other processes are using this GPU" in python("-m", "gpuharness", "devices").stdout


def test_it_takes_turns_with_the_profiler_of_torch(python):
    script = """
        import torch
        import gpuharness as gh

        for _ in range(2):
            report = gh.bench(torch.neg, gh.array(1000), reference=torch.neg, input_sets=[])
            print(report.cases["neg"]["timing"]["method"], *report.cases["neg"].get("notes", []))
            with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as run:
                torch.ones(100, device="cuda").sum().item()
            assert any(event.device_time > 0 for event in run.events())
    """
    ran = python("both.py", files={"both.py": script})
    assert ran.returncode == 0, ran.stderr
    before, after = ran.stdout.splitlines()
    assert before.startswith("cupti")
    assert after.startswith("cupti") or "It is timed with events" in after


@pytest.mark.parametrize("returns", [False, True])
def test_a_side_stream_must_wait_for_the_harness(failure, returns):
    side = torch.cuda.Stream()

    def kernel(x, out=None, waits=False):
        if waits:
            side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            result = torch.add(x, x, out=out)
        torch.cuda.current_stream().wait_stream(side)
        return result

    arguments = [X] if returns else [X, gh.output()]
    gh.check(lambda *given: kernel(*given, waits=True), *arguments, reference=double)
    assert "stream" in failure(kernel, *arguments, reference=double)


def test_the_default_stream_is_refused_and_the_next_check_works(failure):
    def kernel(x, out):
        with torch.cuda.stream(torch.cuda.default_stream()):
            torch.add(x, x, out=out)

    assert "default stream" in failure(kernel, X, gh.output(), reference=double)
    gh.check(in_torch, X, reference=double, input_sets=[])


def test_a_kernel_that_waits_for_the_gpu_is_timed_with_events():
    def waits(x):
        return x * torch.full((), 2.0, device="cuda").item()

    timing = gh.bench(waits, X, reference=double, **BRIEFLY).cases["waits"]["timing"]
    assert (timing["method"], timing["held"]) == ("events", False)


def test_triton_tunes_itself_before_the_checks():
    pytest.importorskip("triton")
    from triton_kernels_for_tests import increment

    def kernel(x):
        increment[lambda chosen: (x.numel() // chosen["block"],)](x, x.numel())

    report = gh.bench(kernel, gh.inout(1 << 20), reference=lambda x: x + 1, **BRIEFLY)
    assert report.cases["kernel"]["timing"]["held"]


def test_cupy_runs_on_the_stream_and_its_empty_is_poisoned(failure):
    cupy = pytest.importorskip("cupy")
    example = cupy.asarray(np.random.default_rng(1).standard_normal((300, 200), "float32")).T
    case = gh.bench(lambda x: x + x, example, reference=double, **BRIEFLY).cases["kernel"]
    assert (case["timing"]["method"], case["timing"]["held"]) == ("cupti", True)
    launches = []

    def lazy(x):
        launches.append(1)
        return cupy.add(x, x) if len(launches) == 1 else cupy.empty_like(x)

    assert "never written" in failure(lazy, X, reference=double)

    def overrun(x):
        y = cupy.add(x, x)  # the pool rounds it up to 512 bytes
        cupy.lib.stride_tricks.as_strided(y, (101,))[100] = 0
        return y

    assert "that it allocated" in failure(overrun, gh.array(100), reference=double)


def test_jax_is_timed_from_the_records_of_its_kernels():
    jax = pytest.importorskip("jax")
    case = gh.bench(jax.jit(lambda x: x + x), X, reference=double, **BRIEFLY).cases["kernel"]
    assert case["backend"] == "cuda"
    assert (case["timing"]["method"], case["timing"]["held"]) == ("cupti", False), case["notes"]


def test_a_plugin_survives_an_illegal_access_and_gets_the_sanitizer(python, tmp_path):
    pytest.importorskip("cupy")
    plugin = """
        import cupy
        import gpuharness as gh

        plugin = gh.Plugin("mine")
        kernel = cupy.RawKernel('''
            extern "C" __global__ void twice(const float* x, float* y, long stray, long peek) {
              y[threadIdx.x] = 2 * x[threadIdx.x];
              if (((volatile float*)y)[threadIdx.x + peek] == 12345) y[0] = 0;
              if (stray) y[threadIdx.x + stray] = 0;
            }''', "twice")

        @plugin.operation
        def twice():
            return gh.Problem(gh.array(100), reference=lambda x: 2 * x)

        def variant(stray, peek=0):
            def launch(x):
                y = cupy.empty_like(x)
                kernel((1,), (100,), (x, y, stray, peek))
                return y
            return launch

        twice.variant(variant(1 << 40), name="wild")
        twice.variant(variant(0), name="right")
        twice.variant(variant(0, peek=1), name="overreads")
    """
    files = {"mine.py": plugin, "mine.yaml": "{plugins: [mine.py], benchmarks: [{op: mine/twice}]}"}
    ran = python("-m", "gpuharness", "run", "mine.yaml", "--out", "out", files=files)
    wild, right, overreads = json.loads((tmp_path / "out/results.json").read_text())["cases"]
    assert (wild["status"], right["status"]) == ("crashed", "passed"), ran.stdout + ran.stderr
    if reason := right.get("defences_not_run", {}).get("memcheck"):
        pytest.skip(reason)
    assert overreads["reason"].startswith("under memcheck")
