"""Calls a PyTorch reference."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from .formats import wide_type
from .number import Tracked, argument
from .result import Given
from .torch_mode import Tracking
from .torch_tensor import TrackedTensor, tracked, type_name, wide_dtype

Call = Callable[..., list[Any]]


class _OnDevice(TorchDispatchMode):  # type: ignore[no-untyped-call, unused-ignore]
    """Moves every operation to one device, and changes its types."""

    def __init__(self, device: str, retype: Callable[[torch.dtype], torch.dtype]) -> None:
        super().__init__()  # type: ignore[no-untyped-call, unused-ignore]
        self._device = torch.device(device)
        self._retype = retype

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        def here(x: torch.Tensor) -> torch.Tensor:
            return x.to(self._device, self._retype(x.dtype))

        given = tree_map_only(torch.Tensor, here, (args, kwargs or {}))
        given = tree_map_only(torch.dtype, self._retype, given)
        args, options = tree_map_only(torch.device, lambda _: self._device, given)
        return func(*args, **options)


def _call_with(
    call: Call, arguments: Sequence[Any], make: Callable[[Given], Any], mode: TorchDispatchMode
) -> list[torch.Tensor]:
    """The reference may use autograd, whatever the caller has switched off."""
    with torch.inference_mode(False), torch.enable_grad(), torch.autocast("cpu", enabled=False):
        tensors = [make(x) if isinstance(x, Given) else x for x in arguments]
        with mode:
            return [y if isinstance(y, torch.Tensor) else torch.tensor(y) for y in call(*tensors)]


def _in_double(x: Given) -> torch.Tensor:
    return torch.from_numpy(np.array(x.values, wide_type(x.dtype), order="C"))


def run_tracked(call: Call, arguments: Sequence[Any]) -> list[tuple[Tracked, str]]:
    def make(x: Given) -> TrackedTensor:
        return TrackedTensor.holding(argument(x.values, x.dtype), getattr(torch, x.dtype))

    return [(tracked(y), type_name(y.dtype)) for y in _call_with(call, arguments, make, Tracking())]


def run_in_double(call: Call, arguments: Sequence[Any]) -> list[Tracked]:
    default = torch.get_default_dtype()
    torch.set_default_dtype(torch.float64)
    try:
        outputs = _call_with(call, arguments, _in_double, _OnDevice("cpu", wide_dtype))
    finally:
        torch.set_default_dtype(default)
    return [tracked(y) for y in outputs]


def output_types(call: Call, arguments: Sequence[Any]) -> list[str]:
    """From a run in the kernel's types: without data, unless the reference needs them."""

    def run_on(device: str) -> list[str]:
        def make(x: Given) -> torch.Tensor:
            return _in_double(x).to(device, getattr(torch, x.dtype))

        outputs = _call_with(call, arguments, make, _OnDevice(device, lambda dtype: dtype))
        return [type_name(y.dtype) for y in outputs]

    try:
        return run_on("meta")
    except (RuntimeError, TypeError):
        return run_on("cpu")
