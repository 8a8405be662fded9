"""NumPy references give NumPy's own values and types, with bounds that float32 NumPy meets."""

import copy

import numpy as np
import pytest
from judging import IEEE, bounds, is_tight, normal, passes, tolerance

from gpuharness.tracked import Arithmetic, Given, NoRule, blocks, run_reference

ROWS, ROW, CUBE = (6, 40), (40,), (3, 5, 4)
LABELS = np.array([3, 1, 3, 0, 5, 1])


def softmax(x):
    terms = np.exp(x - x.max(-1, keepdims=True))
    return terms / terms.sum(-1, keepdims=True)


def layer_norm(x, epsilon=1e-5):
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + epsilon)


def written_views(x):
    y = np.empty_like(x)
    y[0] = 0.1
    y[1:] = x[:-1] * 0.1
    column = y.T[2]
    column *= 3
    before = copy.copy(y)
    np.split(y, 2)[1].reshape(-1)[::7] += 1
    y[y < -0.1] = 7
    np.add(x[0], x[1], out=y[3])
    np.add.at(y, LABELS, x)
    x[0] = 5
    return y + before + x


def serial_scan(x):
    state, states = np.zeros_like(x[0]), []
    for row in x:
        state *= 0.5
        state += row
        states.append(state.copy())
    return np.stack(states)


CASES = {
    "arithmetic": (lambda a, b: (2 - a) * b / (b**2 + 0.3) - abs(a) ** 0.5, ROWS, ROW),
    "functions": (lambda x: np.arctan2(np.log1p(np.exp(x)), np.hypot(x, np.arcsinh(x))), ROWS),
    "steps": (lambda x: np.floor(x * 3) + np.sign(x) + x.round(1), ROWS),
    "where": (lambda x: np.where((x > 0) & ~(x > 1), np.tanh(x), x.clip(-1, 0.3)), ROWS),
    "softmax": (softmax, ROWS),
    "layer_norm": (layer_norm, ROWS),
    "reductions": (lambda x: x.sum((0, 2)) + x.std() + x.min(0).prod(1), CUBE),
    "norms": (lambda x: np.linalg.norm(x, axis=1) + np.linalg.norm(x[0], 1), ROWS),
    "logsumexp": (lambda x: np.logaddexp(np.logaddexp.reduce(x), x), ROWS),
    "cumulative": (lambda x: np.diff(x.cumsum(0), axis=1) + np.maximum.accumulate(x)[:, 1:], ROWS),
    "matmul": (lambda a, b: np.exp(a) @ np.sin(b).mT, CUBE, (7, 4)),
    "vectors": (lambda a, v: np.outer(a @ v @ a, v) + np.vdot(v, v) + v.dot(a.T)[0], ROWS, ROW),
    "einsum": (lambda a, b: np.einsum("...ij,...kj,k->i...", a, a, b), CUBE, (5,)),
    "implicit_einsum": (lambda a, b: np.einsum("iij,kj", a, b), (3, 3, 4), (2, 4)),
    "tensordot": (lambda a, b: np.tensordot(a, b, ([0, 2], [1, 0])), CUBE, (4, 3)),
    "convolve": (lambda x, w: np.convolve(x, w, "same"), ROW, (5,)),
    "windows": (lambda x: np.lib.stride_tricks.sliding_window_view(x, 3).mean(-1), ROW),
    "indexing": (lambda x: np.roll(np.exp(x)[LABELS, ::-2], 1).T.reshape(2, -1)[None], ROWS),
    "joining": (lambda x: np.tril(np.concatenate([x, np.pad(x * x, ((1, 0), (0, 0)))])), ROWS),
    "largest": (lambda x: np.take_along_axis(x, np.exp(x).argmax(1, keepdims=True), 1), ROWS),
    "sorted": (lambda x: np.sort(np.exp(x)), ROWS),
    "cumprod": (lambda x: np.cumprod(x[:, :9] % 2, 1), ROWS),
    "cross": (lambda x: np.cross(x[:, :3], x[0, 3:6]) * x.argsort(0)[:, :3].astype(x.dtype), ROWS),
    "complex": (lambda a, b: (np.exp(1j * a) / (b + 2j)) @ (a + 1j * b).conj().T, ROWS, ROWS),
    "modulus": (lambda x: abs(x + 1j) + (x * (2 + 1j)).imag, ROWS),
    "integers": (lambda x: (x > 0).sum(1) * 2 + (x * 3).astype(np.int32).max(1), ROWS),
    "written_views": (written_views, ROWS),
    "serial_scan": (serial_scan, ROWS),
}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", CASES)
def test_numpy_is_within_tight_bounds(name, dtype):
    reference, *shapes = CASES[name]
    inputs = [normal(*shape, seed=k, dtype=dtype) for k, shape in enumerate(shapes)]
    got = reference(*(x.values.astype(dtype) for x in inputs))
    (result,) = run_reference(reference, inputs, "numpy", IEEE)
    assert result.dtype == got.dtype.name
    expected = result.stored_as(result.dtype)
    assert passes(expected, got)
    assert is_tight(expected, 1e-3 if dtype == "float32" else 1e-11)


@pytest.mark.parametrize("name", CASES)
def test_blocks_on_threads_give_the_same_bounds(name, monkeypatch):
    reference, *shapes = CASES[name]
    inputs = [normal(*shape, seed=k) for k, shape in enumerate(shapes)]
    declared = Arithmetic(fast_math=True)
    whole = bounds(reference, *inputs, arithmetic=declared)
    monkeypatch.setattr(blocks, "BLOCK_ELEMENTS", 33)
    for a, b in zip(whole, bounds(reference, *inputs, arithmetic=declared), strict=True):
        np.testing.assert_allclose(b, a, rtol=1e-9)


@pytest.mark.parametrize(
    ("reference", "wrong", "mean"),
    [
        (softmax, lambda x: np.exp(x) / np.exp(x)[:, 1:].sum(1, keepdims=True), 0),
        (layer_norm, lambda x: layer_norm(x, 1e-4), 0),
        (layer_norm, lambda x: layer_norm(x) * np.sqrt(np.float32(4095 / 4096)), 0),
        (lambda x: x.var(1), lambda x: (x * x).mean(1) - x.mean(1) ** 2, 1024),
        (lambda x: x.cumsum(1), lambda x: x.cumsum(1) - x, 0),
        (lambda x: x @ x.T, lambda x: x[:, 1:] @ x[:, 1:].T, 0),
    ],
)
def test_small_faults_fail(reference, wrong, mean):
    x = normal(64, 4096, mean=mean)
    expected = bounds(reference, x)
    assert passes(expected, reference(x.values.astype(np.float32)))
    assert not passes(expected, wrong(x.values.astype(np.float32)))


def added_in_place(a, b, c):
    total = a.copy()
    total += b
    total -= c
    return total


@pytest.mark.parametrize("rows", [4, 400])
@pytest.mark.parametrize(
    "reference", [lambda a, b, c: a + b - c, lambda a, b, c: (-(c.T - (a + b).T)).T, added_in_place]
)
def test_a_few_terms_may_be_added_in_any_order(reference, rows):
    inputs = [normal(rows, 300, seed=k) for k in range(3)]
    a, b, c = (x.values.astype(np.float32) for x in inputs)
    expected = bounds(reference, *inputs)
    assert passes(expected, a + (b - c))
    assert passes(expected, (a - c) + b)
    assert is_tight(expected, 1e-6)


def serial_product(a, b, dtype):
    total = np.zeros((a.shape[0], b.shape[1]), dtype)
    for column, row in zip(a.T, b, strict=True):
        total += np.outer(column, row).astype(dtype)
    return total


def test_a_product_allows_a_serial_sum_whose_partial_sums_cancel():
    a = Given(np.abs(normal(8, 8192).values), "float32")
    ramp = np.linspace(-1, 1, 8192)[:, None] * np.abs(normal(8192, 8).values)
    b = Given(ramp.astype(np.float32).astype(float), "float32")
    assert passes(bounds(np.matmul, a, b), serial_product(a.values, b.values, np.float32))


def test_rounded_operands_and_narrow_sums_need_their_declarations():
    a, b = normal(16, 4096), normal(4096, 16)
    rounded = np.matmul(*(x.values.astype(np.float16).astype(float) for x in (a, b)))
    assert not passes(bounds(np.matmul, a, b), rounded)
    assert passes(bounds(np.matmul, a, b, arithmetic=Arithmetic(tensor_cores="tf32")), rounded)

    a, b = normal(16, 256, dtype="float16"), normal(256, 16, dtype="float16")
    narrow = serial_product(a.values, b.values, np.float16)
    assert not passes(bounds(np.matmul, a, b), narrow)
    assert passes(bounds(np.matmul, a, b, arithmetic=Arithmetic(accumulator="float16")), narrow)


@pytest.mark.parametrize(
    "reference", [np.sum, np.cumsum, lambda x: x @ x.T, lambda x: x[0] @ x[1], np.transpose]
)
def test_sums_of_whole_numbers_and_copies_are_exact(reference):
    x = Given(np.rint(normal(4, 5000).values), "float32")
    assert not bounds(reference, x).worst.any()


def test_a_wider_cast_does_not_ask_more_of_the_kernel():
    x = normal(*ROWS)
    widened = bounds(lambda x: softmax(x.astype(np.float64)).astype(np.float32), x)
    np.testing.assert_array_equal(widened.worst, bounds(softmax, x).worst)


@pytest.mark.parametrize("dtype", ["float32", "int32"])
def test_a_cast_to_the_float64_of_the_output_asks_for_double_arithmetic(dtype):
    x = Given(normal(*ROWS, mean=5).values.astype(dtype), dtype)
    expected = bounds(lambda x: np.sqrt(x.astype(np.float64)).sum(1), x)
    assert passes(expected, np.sqrt(x.values.astype(np.float64)).sum(1))
    assert not passes(expected, np.sqrt(x.values.astype(np.float32)).sum(1, np.float64))


def test_bfloat16_keeps_its_type_and_gets_half_an_ulp():
    x = normal(*ROWS, dtype="bfloat16")
    (result,) = run_reference(
        lambda x: np.exp(x.astype("f4")).astype(x.dtype) * 1, [x], "numpy", IEEE
    )
    assert result.dtype == "bfloat16"
    expected = bounds(np.exp, x)
    half_an_ulp = 2.0 ** (np.floor(np.log2(expected.value)) - 8)
    np.testing.assert_allclose(tolerance(expected), half_an_ulp, rtol=1e-3)


@pytest.mark.parametrize(
    "reference",
    [
        lambda x: 1 / (x * 0.1 - 0.1),
        lambda x: np.log(x * 0.1 - 0.1 + 1e-9),
        lambda x: np.floor(x * 0.1 * 10),
        lambda x: np.where(x * 0.1 > 0.1, 1.0, x),
        lambda x: (x * 0.1 * 10).astype(np.int32),
        lambda x: np.stack([x * 0.1, np.full_like(x, 0.1)]).argmax(0),
        lambda x: (1 / (x * 0.1 - 0.1))[:, None] @ np.ones((1, 2)) @ np.ones(2),
    ],
)
def test_only_the_element_that_rounding_can_turn_is_undecided(reference):
    expected = bounds(reference, Given(np.array([1.0, 1.5]), "float32"))
    assert expected.undecided.tolist() == [True, False]
    assert np.isfinite(expected.worst).all()


@pytest.mark.parametrize("mask", [-np.inf, -1e30])
def test_a_masked_score_has_the_weight_zero(mask):
    expected = bounds(lambda x: softmax(x * 0.1 + np.array([0, mask, 0])), normal(3))
    assert expected.value[1] == 0
    assert expected.worst[1] < 1e-40
    assert not expected.undecided.any()


def into_a_plain_array(x):
    y = np.zeros(x.shape)
    y[0] = x[0]


def onto_a_plain_array(x):
    y = np.zeros(x.shape)
    y += x


def into_a_real_part(x):
    (x * 1j).real[0] = 1


@pytest.mark.parametrize(
    ("reference", "named"),
    [
        (np.fft.fft, "numpy.fft.fft"),
        (np.spacing, "spacing"),
        (lambda x: x.sum(where=x > 0), "where"),
        (lambda x: x.view(np.int32), "view"),
        (np.asarray, "asarray"),
        (lambda x: np.array([x[0, 0], x[0, 1]]), "np.array"),
        (lambda x: x.sum().item(), "item"),
        (lambda x: float(x.sum()), "float"),
        (lambda x: x if x.sum() == x.sum() else -x, "too close"),
        (into_a_plain_array, "plain array"),
        (onto_a_plain_array, "plain array"),
        (into_a_real_part, "complex view"),
    ],
)
def test_tracking_is_never_lost_silently(reference, named):
    with pytest.raises(NoRule, match=f"{named}.*rtol and atol"):
        bounds(reference, normal(*ROWS))


def test_an_untracked_reference_runs_in_double_and_keeps_its_type():
    x = normal(*ROWS)
    (result,) = run_reference(lambda x, n: np.fft.fft(x, n), [x, 64], "numpy", IEEE, tracked=False)
    assert (result.dtype, result.shape, result.used_arithmetic) == ("complex64", (6, 64), False)
    np.testing.assert_array_equal(result.stored_as("complex64").value, np.fft.fft(x.values, 64))


def test_a_reference_cannot_change_its_arguments():
    x = normal(*ROWS)
    bounds(written_views, x)
    np.testing.assert_array_equal(x.values, normal(*ROWS).values)


def test_empty_arrays_have_results():
    assert bounds(lambda x: x.sum(1) + (x @ x.T)[0], normal(3, 0)).value.tolist() == [0, 0, 0]
    assert bounds(softmax, normal(0, 3)).value.shape == (0, 3)


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="must return an array"):
        bounds(lambda x: None, normal(3))
    with pytest.raises(ValueError, match="no matrix product"):
        bounds(lambda x: x @ x, normal(3, 2))
    with pytest.raises(ValueError, match="'f16' is no format"):
        Arithmetic(accumulator="f16")
