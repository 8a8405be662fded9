"""The table of bounds that gh::Tracked is held to. shared_cases_test.cpp explains its formulas."""

import json
from pathlib import Path

import numpy as np
import pytest
import scipy.special
from judging import bounds

from gpuharness.tracked import Arithmetic, Given

torch = pytest.importorskip("torch")

TABLE = Path(__file__).parents[2] / "tracked" / "shared_cases.jsonl"
ROWS = [json.loads(line) for line in TABLE.read_text().splitlines()]
BINARY = {"add", "subtract", "multiply", "divide", "pow", "atan2", "hypot", "fmax"}
REDUCTIONS = {"sum": "sum", "mean": "mean", "maximum": "amax"}
FRAMEWORKS = {"numpy": np, "torch": torch}


def function(xp, name):
    if name == "half":
        return lambda x: x.astype("f2").astype(x.dtype) if xp is np else x.half().to(x.dtype)
    return getattr(xp, name, None) or getattr(scipy.special, name)


def numbers_of(word):
    kind, _, count = word.partition(":")
    if kind in ("wave", "whole"):
        k = np.arange(int(count))
        return ((37 * k + 11) * k % 1021 - 510) / (256 if kind == "wave" else 1)
    return np.array([] if word[0].isalpha() and word != "inf" else [float(word)])


def calculate(xp, words, dtype, inputs):
    stack = []  # of arrays. Only a word that takes all the numbers joins them.
    for word in words:
        numbers = numbers_of(word)
        if (numbers.astype(dtype) != numbers).any():
            stack.append(xp.full_like(inputs[:1], numbers[0]))
        elif numbers.size:
            stack.append(inputs[: numbers.size])
        elif word in BINARY:
            stack[-2:] = [function(xp, word)(*stack[-2:])]
        elif word in REDUCTIONS:
            stack = [getattr(xp, REDUCTIONS[word])(xp.concat(stack))[None]]
        elif word == "dot":
            both = xp.concat(stack)
            stack = [(both[: len(both) // 2] @ both[len(both) // 2 :])[None]]
        elif word.startswith("each:"):
            stack = [function(xp, word[5:])(xp.concat(stack))]
        else:
            stack[-1] = function(xp, word)(stack[-1])
        inputs = inputs[numbers.size :]
    return stack[0][0]


def result_of(row, framework):
    words, dtype = row["formula"].split(), row["type"]
    inputs = np.concatenate([numbers_of(word) for word in words]).astype(dtype)
    got = bounds(
        lambda inputs: calculate(FRAMEWORKS[framework], words, dtype, inputs),
        Given(inputs.astype(float), dtype),
        framework=framework,
        arithmetic=Arithmetic(**row.get("declared", {})),
    )
    return [float(figure) for figure in got[: 1 if got.undecided else 4]]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_tracked_arrays_have_the_bounds_of_the_table_that_cpp_shares(framework):
    lacking = {"numpy": ("rsqrt",), "torch": ("cbrt", "exp10")}[framework]
    for row in ROWS:
        if not row["formula"].endswith(lacking):
            assert result_of(row, framework) == pytest.approx(row["result"], 1e-4, 0), row
