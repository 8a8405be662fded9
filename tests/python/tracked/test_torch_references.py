"""PyTorch references give PyTorch's own values and types, with bounds that its kernels meet."""

import numpy as np
import pytest
from judging import IEEE, all_bounds, bounds, is_tight, normal, passes

from gpuharness.tracked import Arithmetic, Given, NoRule, attention, run_reference

torch = pytest.importorskip("torch")
F = torch.nn.functional

sdpa = F.scaled_dot_product_attention
ROWS, ROW = (6, 40), (40,)
HEADS = (2, 4, 12, 8)
IMAGE, FILTERS = (2, 4, 9, 9), (6, 4, 3, 3)
OUTSIDE = torch.linspace(-1, 1, 40)


def tensor(given):
    return torch.from_numpy(given.values).to(getattr(torch, given.dtype))


def gradients(function):
    def reference(*inputs):
        inputs = [x.detach().requires_grad_() for x in inputs]
        y = function(*inputs)
        weights = torch.arange(y.numel(), dtype=y.dtype).reshape(y.shape).cos()
        return torch.autograd.grad(y, inputs, weights)

    return reference


def backward(x, w):
    w.requires_grad_()
    (x @ w).square().sum().backward()
    (x @ w).tanh().mean().backward()
    return w.grad


def written_views(x):
    y = torch.zeros_like(x)
    y[1:] = x[:-1] * 0.1
    y.T[2].mul_(3).exp_()
    y[0, ::2] += x[1, 1::2]
    y[y < -0.1] = 7
    torch.add(x[0], x[1], out=y[3])
    return y


def rotary(x):
    angles = torch.outer(torch.arange(6.0), 100 ** -torch.linspace(0, 1, 20))
    pairs = torch.view_as_complex(x.reshape(6, 20, 2))
    return torch.view_as_real(pairs * torch.polar(torch.ones_like(angles), angles)).flatten(1)


def labels():
    return torch.tensor([3, 1, 3, 0, 5, 1])


def banded():
    return torch.ones(12, 12, dtype=torch.bool).tril(2)


DIFFERENTIABLE = {
    "arithmetic": (lambda a, b: (2 - a) * b / (b * b + 0.3) + torch.add(a, b, alpha=3), ROWS, ROW),
    "functions": (lambda x: x.sin().exp().log1p().rsqrt().atan().erf() ** 1.5, ROWS),
    # On a CPU, PyTorch's GELU in float32 has a coarser erf than CUDA's.
    "gelu": (lambda x: F.gelu(x.double()).to(x.dtype), ROWS),
    "gelu_tanh": (lambda x: F.gelu(x, approximate="tanh"), ROWS),
    "activations": (lambda x: F.silu(x) + F.relu(x) + F.leaky_relu(x) + F.softplus(x), ROWS),
    "more_activations": (lambda x: F.elu(x) + F.mish(x) + F.logsigmoid(x) + F.hardtanh(x), ROWS),
    "glu": (F.glu, ROWS),
    "where": (lambda x: torch.where(x > 0, x.sigmoid(), x.abs().clamp(0.2, 1)), ROWS),
    "sums": (lambda x: x.sum(0) + x.mean() + x.logsumexp(1, keepdim=True), ROWS),
    "extremes": (lambda x: x.amax(1) + x.min(1).values + x.topk(3).values.sum(1), ROWS),
    "spread": (lambda x: x.var(1) + x.std(1, correction=0) + x.norm(dim=1), ROWS),
    "cumsum": (lambda x: x.cumsum(0) + x.cumsum(1), ROWS),
    "softmax": (lambda x: x.softmax(-1) + x.softmax(0), ROWS),
    "log_softmax": (lambda x: x.log_softmax(-1), ROWS),
    "cross_entropy": (lambda x: F.cross_entropy(x, labels()), ROWS),
    "mse": (F.mse_loss, ROWS, ROWS),
    "layer_norm": (lambda x, w, b: F.layer_norm(x, ROW, w, b), ROWS, ROW, ROW),
    "rms_norm": (lambda x, w: F.rms_norm(x, ROW, w), ROWS, ROW),
    "group_norm": (lambda x, w, b: F.group_norm(x, 2, w, b), IMAGE, (4,), (4,)),
    "batch_norm": (lambda x, w: F.batch_norm(x, None, None, w, training=True), IMAGE, (4,)),
    "normalize": (F.normalize, ROWS),
    "linear": (F.linear, (2, 6, 40), (5, 40), (5,)),
    "vectors": (lambda a, v: (a @ v) @ a + v @ v, ROWS, ROW),
    "einsum": (lambda a, b: torch.einsum("bhqd,bhkd->bqk", a, b), HEADS, HEADS),
    "conv1d": (lambda x, w: F.conv1d(x, w, padding=2, groups=4), (2, 4, 20), (4, 1, 3)),
    "conv2d": (lambda x, w, b: F.conv2d(x, w, b, stride=2, padding=1), IMAGE, FILTERS, (6,)),
    "conv_transpose": (lambda x, w: F.conv_transpose2d(x, w, stride=2), IMAGE, (4, 3, 3, 3)),
    "attention": (sdpa, HEADS, HEADS, HEADS),
    "causal": (lambda q, k, v: sdpa(q, k, v, is_causal=True, scale=0.3), HEADS, HEADS, HEADS),
    "masked": (lambda q, k, v: sdpa(q, k, v, banded()), HEADS, HEADS, (2, 4, 12, 5)),
    "grouped": (lambda q, k: sdpa(q, k, k, enable_gqa=True), HEADS, (2, 2, 12, 8)),
    "one_head": (lambda q, k: sdpa(q, k, k, torch.arange(12.0) / 9), (12, 8), (12, 8)),
    "indexing": (lambda x: x[labels()][:, 3:30:2].flip(0).roll(1, 1).T.reshape(-1), ROWS),
    "joining": (
        lambda x: torch.cat(x.exp().chunk(2, 1)).tril() + torch.stack([x, x])[0, 0, 0],
        ROWS,
    ),
    "gather": (lambda x: x.gather(1, labels()[:, None]) + F.embedding(labels(), x), ROWS),
    "index_add": (lambda x: x.index_add(0, labels(), x.exp()), ROWS),
    "padding": (
        lambda x: F.pad(x.exp(), (1, 2), value=0.1).masked_fill(labels()[:, None] > 3, 2),
        ROWS,
    ),
    "outside": (lambda x: x * OUTSIDE + OUTSIDE[3], ROWS),
}
CASES = {
    **DIFFERENTIABLE,
    **{f"gradient_of_{k}": (gradients(f), *shapes) for k, (f, *shapes) in DIFFERENTIABLE.items()},
    "backward": (backward, ROWS, (40, 3)),
    "written_views": (written_views, ROWS),
    "rotary": (rotary, ROWS),
    "pools": (lambda x: F.avg_pool2d(x, 3, 2, 1) + F.max_pool2d(x.exp(), 3, 2, 1), IMAGE),
    "integers": (lambda x: (x.argmax(1) // 2 + (x > 0).sum(1), (x * 3).int(), x.argsort()), ROWS),
    "product": (lambda x: (x[:, :5].prod(1), x.fmod(0.7).cumprod(0)), ROWS),
    "nearest": (lambda x: F.interpolate(x.exp(), scale_factor=2), IMAGE),
}


@pytest.mark.parametrize("name", CASES)
def test_pytorch_in_float32_is_within_tight_bounds(name):
    reference, *shapes = CASES[name]
    inputs = [normal(*shape, seed=k) for k, shape in enumerate(shapes)]
    got = reference(*map(tensor, inputs))
    got = got if isinstance(got, tuple) else (got,)
    results = run_reference(reference, inputs, "torch", IEEE)
    assert [f"torch.{result.dtype}" for result in results] == [str(y.dtype) for y in got]
    for result, y in zip(results, got, strict=True):
        expected = result.stored_as(result.dtype)
        assert passes(expected, y.detach())
        assert is_tight(expected, 3e-3)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("name", ["softmax", "layer_norm", "rms_norm", "gelu", "cumsum", "linear"])
def test_16_bit_data_are_computed_in_float32_and_rounded_once(name, dtype):
    reference, *shapes = CASES[name]
    inputs = [normal(*shape, seed=k, dtype=dtype) for k, shape in enumerate(shapes)]
    expected = bounds(reference, *inputs, framework="torch")
    right = reference(*(tensor(x).float() for x in inputs)).to(getattr(torch, dtype))
    assert passes(expected, right.double())
    assert not passes(expected, right.nextafter(2 * right).double())


def test_a_final_cast_is_the_rounding_to_the_output():
    x = normal(*ROWS, dtype="float16")
    plain = bounds(lambda x: x.softmax(-1), x, framework="torch")
    cast = bounds(
        lambda x: x.double().softmax(-1).to(x.dtype).T.contiguous().T, x, framework="torch"
    )
    np.testing.assert_array_equal(cast.worst, plain.worst)


def test_a_cast_in_the_middle_allows_its_rounding():
    x = normal(*ROWS)
    rounded = tensor(x).exp().half().float().sum(1)
    assert passes(bounds(lambda x: x.exp().half().float().sum(1), x, framework="torch"), rounded)
    assert not passes(bounds(lambda x: x.exp().sum(1), x, framework="torch"), rounded)


def test_16_bit_attention_may_round_its_weights_but_not_change_its_scale():
    inputs = [normal(2, 256, 64, dtype="bfloat16", seed=k) for k in range(3)]
    expected = bounds(sdpa, *inputs, framework="torch")
    q, k, v = (tensor(x).float() for x in inputs)

    def flash(scale):
        scores = q @ k.mT * scale
        terms = (scores - scores.amax(-1, True)).exp()
        return (terms.bfloat16().float() @ v / terms.sum(-1, True)).bfloat16().double()

    assert passes(expected, flash(0.125))
    assert not passes(expected, flash(0.125 * 1.01))


def test_attention_in_blocks_has_the_same_bounds(monkeypatch):
    inputs = [normal(*HEADS, seed=k) for k in range(3)]
    causal = CASES["causal"][0]

    def reference(*inputs):
        return causal(*inputs), *gradients(causal)(*inputs)

    whole = all_bounds(reference, *inputs, framework="torch")
    monkeypatch.setattr(attention, "SCORES_AT_ONCE", 60)
    for a, b in zip(whole, all_bounds(reference, *inputs, framework="torch"), strict=True):
        np.testing.assert_allclose(b.value, a.value, atol=1e-13)
        np.testing.assert_allclose(b.worst, a.worst, rtol=1e-6)


def test_attention_may_flush_a_subnormal_weight():
    q, k, v = (Given(np.array(x, float), "float32") for x in ([[1]], [[0], [-90]], [[0], [128]]))
    expected = bounds(sdpa, q, k, v, framework="torch")
    assert expected.value > 2.0**-126
    assert passes(expected, [[0]])


def test_a_query_without_keys_gives_zeros():
    mask = torch.arange(12)[:, None] > 0
    expected = bounds(lambda q: sdpa(q, q, q, mask), normal(*HEADS), framework="torch")
    assert not expected.value[..., 0, :].any() and not expected.undecided.any()


def test_a_backward_pass_that_forgets_a_term_fails():
    x = normal(*ROWS)
    reference = gradients(lambda x: F.layer_norm(x, ROW))
    wrong = gradients(
        lambda x: (x - x.mean(1, True).detach()) / (x.var(1, False, True) + 1e-5).sqrt()
    )
    assert not passes(bounds(reference, x, framework="torch"), wrong(tensor(x))[0])


def test_a_16_bit_softmax_gradient_may_read_the_stored_output():
    def reference(x, d_y):
        return torch.autograd.grad(x.requires_grad_().softmax(-1), x, d_y)

    inputs = [normal(*ROWS, dtype="float16", seed=k) for k in range(2)]
    y, d_y = tensor(inputs[0]).float().softmax(-1).half().float(), tensor(inputs[1])
    expected = bounds(reference, *inputs, framework="torch")
    assert passes(expected, (y * (d_y - (y * d_y).sum(1, True))).half())
    assert not passes(expected, (y * (d_y - (y * d_y)[:, 1:].sum(1, True))).half())


def test_autograd_works_when_the_caller_has_switched_it_off():
    x = normal(*ROWS)
    with torch.inference_mode():
        expected = bounds(gradients(torch.sum), x, framework="torch")
    np.testing.assert_array_equal(expected.value, np.ones(ROWS))


def test_a_declaration_reaches_pytorch_references():
    a, b = normal(16, 256), normal(256, 16)
    rounded = tensor(a).half().float() @ tensor(b).half().float()
    assert not passes(bounds(torch.matmul, a, b, framework="torch"), rounded)
    declared = Arithmetic(tensor_cores="tf32")
    assert passes(bounds(torch.matmul, a, b, framework="torch", arithmetic=declared), rounded)


def assign_data(x):
    x.data = x * 2


@pytest.mark.parametrize(
    ("reference", "named"),
    [
        (lambda x: x.lgamma(), "lgamma"),
        (lambda x: torch.fft.fft(x), "fft"),
        (lambda x: x * x.sum().item(), "item"),
        (lambda x: x * float(x.sum()), "float"),
        (lambda x: x.numpy(), "numpy"),
        (lambda x: np.asarray(x), "asarray"),
        (lambda x: x.tolist(), "tolist"),
        (lambda x: x.view(torch.int32), "bits"),
        (lambda x: F.dropout(x), "bernoulli"),
        (lambda x: x + torch.randn_like(x), "randn"),
        (lambda x: OUTSIDE.add_(x[0]), "from outside"),
        (lambda x: OUTSIDE[:3].copy_(x[0, :3]), "from outside"),
        (lambda x: torch.complex(x, x).real.zero_(), "complex"),
        (lambda x: x if x.sum() == x.sum() else -x, "too close"),
        (assign_data, "Tensor.data"),
    ],
)
def test_tracking_is_never_lost_silently(reference, named):
    with pytest.raises(NoRule, match=f"{named}.*rtol and atol"):
        bounds(reference, normal(*ROWS), framework="torch")


@pytest.mark.parametrize("needs_data", [False, True])
def test_an_untracked_reference_runs_in_double_and_keeps_its_types(needs_data):
    def reference(x):
        factor = x[0, 0].item() if needs_data else 1
        return x.float().lgamma() * factor + OUTSIDE @ OUTSIDE, x / 3

    x = normal(*ROWS, dtype="bfloat16")
    first, second = run_reference(reference, [x], "torch", IEEE, tracked=False)
    assert (first.dtype, second.dtype) == ("float32", "bfloat16")
    assert not first.used_arithmetic
    np.testing.assert_array_equal(second.stored_as("bfloat16").value, x.values / 3)
    assert torch.get_default_dtype() == torch.float32


def test_integer_arguments_wrap_as_their_type_does():
    x = Given(np.array([2**31 - 1, 1], np.int32), "int32")
    expected = bounds(lambda x: x.cumsum(0, dtype=torch.int32), x, framework="torch")
    assert expected.value.tolist() == [2**31 - 1, -(2**31)]


@pytest.mark.parametrize("reference", [lambda a, b, c: a + b + c, lambda a, b, c: (a + b).add_(c)])
def test_a_few_terms_may_be_added_in_any_order(reference):
    inputs = [normal(400, 300, seed=k) for k in range(3)]
    a, b, c = map(tensor, inputs)
    assert passes(bounds(reference, *inputs, framework="torch"), a + (b + c))
