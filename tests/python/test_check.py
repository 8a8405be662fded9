"""gh.check on NumPy kernels: the arguments, the defences and the messages."""

import functools

import numpy as np
import pytest

import gpuharness as gh

ROWS = gh.array((40, 33))


def softmax(x):
    e = np.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def double(x):
    return 2 * x


def test_a_right_kernel_passes_every_defence_and_input_set():
    case = gh.check(softmax, ROWS, reference=softmax, name="rows").cases["softmax"]
    assert case["id"] == "python/rows/softmax/x=float32:40x33"
    assert case["accuracy"]["checked"] == 40 * 33
    assert 0 < case["accuracy"]["bound_used"] < 1
    assert case["accuracy"]["allowance"] == "statistical"
    assert case["input_sets"] == ["large", "small", "shifted", "negative", "integers", "spike"]
    assert {"poison", "unchanged_inputs", "guard_pages", "decoy_launch"} <= set(case["defences"])
    assert "timing" not in case


def test_half_precision_in_a_float_kernel_fails(failure):
    text = failure(
        lambda x: softmax(x).astype("float16").astype("float32"), ROWS, reference=softmax
    )
    assert "outside the tolerance" in text
    assert "again:" not in text


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("x", [ROWS, np.random.default_rng(1).standard_normal((40, 33), "float32")])
def test_an_unshifted_softmax_fails_on_the_large_set(failure, x):
    def unshifted(x):
        return np.exp(x) / np.exp(x).sum(-1, keepdims=True)

    text = failure(unshifted, x, reference=softmax)
    assert 'on the input set "large"' in text
    assert "values=gh.uniform(-1, 1)" in text
    gh.check(
        unshifted,
        gh.array(x if x is not ROWS else (40, 33), values=gh.uniform(-1, 1)),
        reference=softmax,
    )
    gh.check(unshifted, x, reference=softmax, input_sets=[])


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_a_variance_in_one_pass_fails_on_the_shifted_set(failure, dtype):
    def variance(x):
        x = x.astype("float32")
        return ((x - x.mean(-1, keepdims=True)) ** 2).mean(-1)

    def one_pass(x):
        x = x.astype("float32")
        return (x * x).mean(-1) - x.mean(-1) ** 2

    x = gh.array((8, 1000), dtype)
    gh.check(variance, x, reference=variance)
    assert 'on the input set "shifted"' in failure(one_pass, x, reference=variance)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_a_serial_sum_of_16_bit_squares_passes_unless_the_squares_are_rounded(failure, dtype):
    def distance(x, y):
        return ((x.astype("float32") - y) ** 2).sum(-1)

    def serial(x, y):
        return ((x.astype("float32") - y) ** 2).cumsum(-1)[:, -1]

    def rounded(x, y):
        return ((x.astype("float32") - y) ** 2).astype(x.dtype).astype("float32").sum(-1)

    long, short = (gh.array((64, n), dtype, values=gh.normal(0, 1)) for n in (4096, 300))
    gh.check(serial, long, long, reference=distance)
    assert "outside" in failure(rounded, short, short, reference=distance)


def test_a_kernel_may_write_outputs_overwrite_inputs_and_return_more(failure):
    def kernel(x, total, factor, scaled):
        total += x
        np.multiply(x, factor, out=scaled)
        return x.argmax(-1)

    def reference(x, total, factor):
        return total + x, x * factor, x.argmax(-1)

    arguments = (ROWS, gh.inout((40, 33)), 3, gh.output())
    case = gh.check(kernel, *arguments, reference=reference).cases["kernel"]
    assert case["accuracy"]["total"] == 2 * 40 * 33 + 40
    assert case["params"]["factor"] == "3"
    text = failure(lambda x, t, f, s: kernel(x, t, f + 1, s), *arguments, reference=reference)
    assert '"output1"' in text


def test_a_reference_may_work_in_place():
    def triple(x):
        x *= 3

    assert gh.check(triple, gh.inout(100), reference=triple).cases["triple"]["input_sets"]


def test_an_autotuner_does_not_spoil_an_output_that_is_computed_in_place():
    launches = []

    def tuned(x):
        for _ in range(1 if launches else 5):
            x += 1
            launches.append(1)

    assert gh.check(tuned, gh.inout(100), reference=lambda x: x + 1).cases["tuned"]["defences"]


def test_a_changed_input_fails(failure):
    assert 'of the input "x"' in failure(lambda x: np.multiply(x, 2, out=x), ROWS, reference=double)


def test_a_write_past_the_end_fails(failure):
    def overrun(x, out):
        np.lib.stride_tricks.as_strided(out, (101,))[:] = np.append(2 * x, 0)

    assert "past the end" in failure(overrun, gh.array(100), gh.output(), reference=double)


@pytest.mark.parametrize(("step", "side"), [(4, "past the end"), (-4, "before the start")])
def test_a_stray_read_fails_and_the_process_goes_on(failure, step, side):
    def overread(x):
        np.lib.stride_tricks.as_strided(x, (200,), (step,)).copy()
        return 2 * x

    assert f"strayed {side}" in failure(overread, gh.array(100), reference=double)


@pytest.mark.parametrize("dtype", ["float32", "int32"])
def test_an_empty_array_cannot_hand_back_the_last_right_answer(failure, dtype):
    launches = []

    def lazy(x):
        result = np.empty_like(x)
        if not launches:
            result[:] = x
        launches.append(1)
        return result

    assert "never written" in failure(lazy, gh.array(100, dtype), reference=lambda x: x)


@pytest.mark.parametrize("x", [gh.array(100), np.linspace(0, 1, 100, dtype="float32")])
def test_a_result_that_is_cached_by_address_fails(failure, x):
    cache = {}

    def cached(x):
        return cache.setdefault(id(x), (x, 2 * x))[1]

    assert "after a launch on other data" in failure(cached, x, reference=double, input_sets=[])


BASE = np.random.default_rng(2).standard_normal((12, 20), "float32")
STRIDED = {
    "transposed": BASE.T,
    "pitched": BASE[:, :13],
    "gaps": BASE[::2, 1::3],
    "reversed": BASE[::-1],
    "misaligned": BASE.ravel()[1:],
    "scalar": BASE[0, 0, ...],
}


@pytest.mark.parametrize("example", [*STRIDED.values(), np.broadcast_to(BASE[0], (5, 20))])
def test_an_example_keeps_its_values_strides_and_alignment(example):
    seen = []

    def kernel(x):
        seen.append((x.strides, x.ctypes.data % 16, x.tolist()))
        return 2 * x

    gh.check(kernel, example, reference=double)
    assert seen[0] == (example.strides, example.ctypes.data % 16, example.tolist())


@pytest.mark.parametrize("example", STRIDED.values(), ids=STRIDED)
def test_an_output_may_be_strided(example):
    def kernel(x, out):
        out[...] = 2 * x

    case = gh.check(kernel, example, gh.output(example), reference=double).cases["kernel"]
    assert case["accuracy"]["checked"] >= example.size


@pytest.mark.parametrize("name", ["pitched", "gaps"])
def test_the_gaps_of_a_strided_output_must_stay_untouched(failure, name):
    def kernel(x, out):
        np.lib.stride_tricks.as_strided(out, (20,), (4,))[:] = 0
        out[...] = 2 * x

    assert "untouched" in failure(kernel, STRIDED[name], gh.output(STRIDED[name]), reference=double)


def test_the_input_sets_leave_a_constant_and_integers_alone():
    table, indices = np.linspace(1, 2, 50, dtype="float32"), np.arange(50)[::-1].copy()
    seen = set()

    def kernel(x, table, indices):
        seen.add((table.tobytes(), indices.tobytes()))
        return x * table[indices]

    report = gh.check(
        kernel, gh.array(50), gh.constant(table), indices, reference=lambda x, t, i: x * t[i]
    )
    assert len(report.cases["kernel"]["input_sets"]) == 6
    assert seen == {(table.tobytes(), indices.tobytes())}


def test_the_seed_chooses_the_inputs():
    def first_input(seed):
        seen = []
        x = gh.array(50, "int32", values=gh.integers(3, 9))
        gh.check(lambda x: seen.append(x.tolist()) or 2 * x, x, reference=double, seed=seed)
        return seen[0]

    assert first_input(1) == first_input(1) != first_input(2)
    assert set(first_input(3)) == set(range(3, 10))


@pytest.mark.parametrize(
    "dtype",
    ["float16", "float64", "complex64", "int8", "bool", "bfloat16", "float8_e4m3fn", "float8_e5m2"],
)
def test_every_element_type_reaches_the_reference_exactly(failure, dtype):
    if "float8" in dtype or dtype == "bfloat16":
        pytest.importorskip("ml_dtypes")
    x = gh.array(500, dtype)
    case = gh.check(lambda x: x.copy(), x, reference=lambda x: x).cases["kernel"]
    assert case["accuracy"]["max_abs_error"] == 0
    assert case["accuracy"]["checked"] == 500
    assert '"output"' in failure(lambda x: np.roll(x, 1), x, reference=lambda x: x)


def test_every_element_of_a_large_output_is_judged(failure):
    def last_is_wrong(x):
        y = 2 * x
        y[-1, -1] *= 1.00001
        return y

    x = gh.array((300, 700))
    assert "1 of 210000 elements" in failure(last_is_wrong, x, reference=double)


def test_an_empty_array_passes():
    assert gh.check(double, gh.array((0, 4)), reference=double).cases["double"]["defences"]


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (lambda x: None, "it returned nothing"),
        (lambda x: (x, x), "the number of its results is 2"),
        (lambda x: x[0], "it returned the shape (33,)"),
        (lambda x: 2.0, "it returned a float"),
        (lambda x: (2 * x).view(type("Lazy", (np.ndarray,), {})), "it returned a Lazy"),
        (lambda x: (2 * x).astype("int32"), "it returned int32"),
        (lambda x: (2 * x).astype("float16"), 'returns=[gh.output(dtype="float16")]'),
    ],
)
def test_a_result_of_the_wrong_kind_is_named(failure, kernel, message):
    assert message in failure(kernel, ROWS, reference=double)


def test_a_narrower_result_passes_once_it_is_declared():
    def narrow(x):
        return (2 * x).astype("float16")

    report = gh.check(narrow, ROWS, reference=double, returns=[gh.output(dtype="float16")])
    assert report.cases["narrow"]["accuracy"]["bound_used"] > 0.9


def test_a_reference_without_a_rule_is_named_and_takes_a_chosen_tolerance(failure):
    def invert(a):
        return np.linalg.inv(a)

    a = gh.constant(np.eye(8, dtype="float32") * 9 + BASE[:8, :8])
    with pytest.raises(gh.NoRule, match=r"inv.* \(at .*test_check.py:\d+\).*rtol and atol"):
        gh.check(invert, a, reference=invert)
    case = gh.check(invert, a, reference=invert, rtol=1e-4, atol=1e-7).cases["invert"]
    assert case["accuracy"]["allowance"] == "chosen"
    assert "outside" in failure(lambda a: invert(a) * 1.001, a, reference=invert, rtol=1e-4)


def test_a_tolerance_that_zeros_would_pass_is_inconclusive():
    with pytest.raises(gh.CheckFailed, match="zeros would pass") as raised:
        gh.check(double, ROWS, reference=double, atol=1e6)
    assert raised.value.report.cases["double"]["status"] == "inconclusive"


def test_a_failure_names_the_arithmetic_that_would_explain_it(failure):
    def with_tf32(a, b):
        a, b = ((m.view("uint32") + 0x1000 & 0xFFFFE000).view("float32") for m in (a, b))
        return a @ b

    arguments = (gh.array((32, 64)), gh.array((64, 32)))
    text = failure(with_tf32, *arguments, reference=np.matmul)
    assert 'arithmetic=gh.Arithmetic(tensor_cores="tf32")' in text
    gh.check(
        with_tf32, *arguments, reference=np.matmul, arithmetic=gh.Arithmetic(tensor_cores="tf32")
    )


def test_an_exception_shows_the_line_of_the_kernel(failure):
    def broken(x):
        return np.reshape(x, (7, 7))

    text = failure(broken, ROWS, reference=double)
    assert f"{__file__}:{broken.__code__.co_firstlineno + 1}: ValueError: cannot reshape" in text
    assert "return np.reshape(x, (7, 7))" in text
    assert "launcher.py" not in text


def test_a_kernel_that_is_skipped_does_not_pass(failure):
    def picky(x):
        raise gh.Unsupported("only powers of two")

    assert "skipped: only powers of two" in failure(picky, ROWS, reference=double)


check_double = functools.partial(gh.check, double, ROWS, reference=double)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gh.array(4, "float128"), 'no element type "float128"'),
        (lambda: gh.array((4, -1)), "negative extent"),
        (lambda: gh.array(2.5), "a shape is an integer"),
        (lambda: gh.uniform(1, 0), "lower end first"),
        (lambda: gh.check(double, [BASE], reference=double), "a list that holds arrays"),
        (lambda: gh.check(double, ROWS, gh.output(5), reference=double), "has the shape (40, 33)"),
        (lambda: check_double(tolerance=1), 'no option "tolerance"'),
        (lambda: check_double(rtol=-1), "rtol must be finite and not negative"),
        (lambda: check_double(framework="tensorflow"), "is not a framework"),
        (lambda: check_double(device="cuda"), 'numpy arrays, which cannot be on "cuda"'),
        (lambda: check_double(input_sets=["huge"]), '"huge"'),
        (lambda: check_double(seed=-1), '"seed"'),
    ],
)
def test_bad_input_gets_a_clear_error(call, message):
    with pytest.raises((TypeError, ValueError)) as raised:
        call()
    assert message in str(raised.value)
    assert "config.yaml" not in str(raised.value)
