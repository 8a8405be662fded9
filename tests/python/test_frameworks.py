"""Each framework, on the GPU if it has one and otherwise on the host."""

import functools
import os

import numpy as np
import pytest

import gpuharness as gh
from gpuharness.frameworks.detection import libraries_used

torch = pytest.importorskip("torch")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BACKEND = DEVICE.replace("cpu", "host")
ROWS = gh.array((20, 100))


def softmax(x):
    return torch.softmax(x, -1)


def test_the_framework_is_found_through_calls_closures_and_objects():
    def through_closure(module):
        return lambda x: module.exp(x)

    def with_import(x):
        import jax

        return jax.nn.relu(x)

    assert libraries_used(lambda x: softmax(x)) == {"torch"}
    assert libraries_used(functools.partial(torch.softmax, dim=-1)) == {"torch"}
    assert libraries_used(torch.nn.GELU()) == {"torch"}
    assert libraries_used(through_closure(np)) == {"numpy"}
    assert libraries_used(with_import) == {"jax"}
    assert libraries_used(lambda x: x.numpy()) == set()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_torch_passes_and_a_lost_column_fails(failure, dtype):
    x = gh.array((20, 100), dtype)
    case = gh.check(softmax, x, reference=softmax).cases["softmax"]
    assert (case["backend"], case["accuracy"]["checked"]) == (BACKEND, 2000)

    def lossy(x):
        y = softmax(x)
        y[:, -1] = 0
        return y

    assert "column 99" in failure(lossy, x, reference=softmax)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int64])
def test_an_example_tensor_keeps_its_values_and_strides(dtype):
    example = (torch.arange(240, device=DEVICE) * 37 % 101).to(dtype).reshape(12, 20).T[1:, ::2]
    seen = []

    def kernel(x):
        if not seen:
            seen.append((x.stride(), x.device.type, x.tolist()))
        return x + x

    gh.check(kernel, example, reference=lambda x: 2 * x)
    assert seen == [(example.stride(), DEVICE, example.tolist())]


def test_torch_empty_cannot_hand_back_the_last_right_answer(failure):
    launches = []

    def lazy(x):
        temporary = 2 * x
        result = torch.empty_like(x)
        if not launches:
            result.copy_(temporary)
        launches.append(1)
        return result

    text = failure(lazy, ROWS, reference=lambda x: 2 * x)
    assert "never written" in text if DEVICE == "cuda" else "of 2000 elements" in text


def test_a_backward_pass_does_not_add_to_its_last_gradient():
    def gradient(x, dy):
        torch.tanh(x).backward(dy)
        return x.grad

    x = gh.array(torch.zeros(20, 100, device=DEVICE, requires_grad=True), values=gh.uniform(-1, 1))
    report = gh.bench(gradient, x, ROWS, reference=gradient, timing={"budget_s": 0})
    assert report.cases["gradient"]["accuracy"]["checked"] == 2000


def test_a_triton_kernel_passes_and_a_missing_mask_fails(failure):
    if DEVICE == "cpu":
        os.environ["TRITON_INTERPRET"] = "1"
    pytest.importorskip("triton")
    from triton_kernels_for_tests import add

    def launch(x, y, out, masked=True):
        add[(2,)](x, y, out, x.numel(), 64, masked)

    arguments = (gh.array(100), gh.array(100), gh.output())
    case = gh.check(launch, *arguments, reference=lambda x, y: x + y).cases["launch"]
    assert case["backend"] == BACKEND
    unmasked = functools.partial(launch, masked=False)
    assert "past the end" in failure(unmasked, *arguments, reference=lambda x, y: x + y)

    def returning(x, y, masked=True):
        # It overruns only where the harness has made room, so the test corrupts no other memory.
        out = torch.empty_like(x)
        launch(x, y, out, masked or out.untyped_storage().nbytes() == out.nbytes)
        return out

    gh.check(returning, *arguments[:2], reference=lambda x, y: x + y)
    unmasked = functools.partial(returning, masked=False)
    assert "that it allocated" in failure(unmasked, *arguments[:2], reference=lambda x, y: x + y)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_jax_sees_each_new_input(failure, dtype):
    jax = pytest.importorskip("jax")
    x = gh.array((20, 100), dtype)
    right = jax.jit(lambda x: jax.nn.softmax(x.astype("float32")).astype(x.dtype))
    assert len(gh.check(right, x, reference=softmax).cases["kernel"]["input_sets"]) == 6
    assert "tolerance" in failure(lambda x: jax.nn.softmax(x, 0), x, reference=softmax)


def test_jax_returns_what_others_write_in_place(failure):
    jnp = pytest.importorskip("jax.numpy")
    kernels = {"jax": lambda x, y: jnp.add(x, y), "torch": lambda x, y: torch.add(x, y, out=y)}
    report = gh.bench(
        kernels, ROWS, gh.inout((20, 100)), reference=lambda x, y: x + y, timing={"budget_s": 0}
    )
    assert list(report.seconds) == ["jax", "torch"]
    assert "jax_enable_x64" in failure(jnp.abs, gh.array(9, "float64"), reference=np.abs)
