"""The harness's verdict on random inputs, for tests that have no engine."""

import numpy as np

from gpuharness.tracked import Arithmetic, Given, run_reference

IEEE = Arithmetic()


def normal(*shape, dtype="float32", seed=0, mean=0.0):
    values = np.random.default_rng([seed, *shape]).normal(mean, size=shape)
    if dtype == "bfloat16":
        bits = values.astype(np.float32).view(np.uint32) & np.uint32(0xFFFF0000)
        return Given(bits.view(np.float32).astype(np.float64), dtype)
    return Given(values.astype(dtype).astype(np.float64), dtype)


def all_bounds(reference, *arguments, framework="numpy", arithmetic=IEEE):
    results = run_reference(reference, arguments, framework, arithmetic)
    return [result.stored_as(result.dtype) for result in results]


def bounds(reference, *arguments, **options):
    (only,) = all_bounds(reference, *arguments, **options)
    return only


def tolerance(expected):
    return np.minimum(expected.worst, expected.bias + 8 * expected.scale)


def passes(expected, got):
    """Whether nearly all elements are checked, and those are within their tolerances."""
    got = np.asarray(got, expected.value.dtype)
    assert got.shape == expected.value.shape
    assert expected.undecided.mean() < 0.02
    is_same = (got == expected.value) | expected.undecided
    if expected.value.dtype.kind not in "fc":
        return bool(is_same.all())
    with np.errstate(invalid="ignore"):
        error = np.where(is_same, 0, np.abs(got - expected.value))
    random = expected.scale > 0
    deviations = np.maximum(error - expected.bias, 0)[random] / expected.scale[random]
    is_rms_small = deviations.size < 32 or np.mean(deviations**2) <= 1
    return bool((error <= tolerance(expected)).all() and is_rms_small)


def is_tight(expected, share=1e-3):
    """Whether the tolerances are a small share of the typical value."""
    size = np.abs(expected.value)
    return np.median(tolerance(expected)) <= share * np.mean(size[np.isfinite(size)])
