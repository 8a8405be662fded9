"""Takes every ATen operation of a reference, also those of autograd, to its rule."""

from __future__ import annotations

from typing import Any

import torch
from torch._decomp import decomposition_table
from torch.utils._mode_utils import no_dispatch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from . import choices, elementwise
from .error import NoRule
from .number import Tracked, constant
from .torch_layout import COMPLEX_VIEWS, DATA_MOVES, FACTORIES, make, move
from .torch_rules import DECOMPOSED, OWN_TYPES, READS_OUTPUT, RULES
from .torch_tensor import TrackedTensor, as_tensor, is_floating, tracked, type_name

aten = torch.ops.aten
COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd  # made of other operations
Args = tuple[Any, ...]
Options = dict[str, Any]


def _layout(x: torch.Tensor) -> torch.Tensor:
    """A tensor without data, for PyTorch's own rules of shapes, strides and types."""
    if not isinstance(x, TrackedTensor):
        return torch.empty(x.shape, dtype=x.dtype, device="meta")
    whole = torch.empty(x.memory.contents.value.size, dtype=x.dtype, device="meta")
    return whole.as_strided(x.shape, x.stride(), x.storage_offset())


def _on_layouts(func: Any, args: Args, options: Options) -> Any:
    args, options = tree_map_only(torch.Tensor, _layout, (args, options))
    if any(argument.name == "device" for argument in func._schema.arguments):
        options = {**options, "device": "meta", "pin_memory": None}
    return func(*args, **options)


def _as_tracked_tensor(x: torch.Tensor, is_fresh: bool) -> TrackedTensor:
    if isinstance(x, TrackedTensor):
        return x
    copy = TrackedTensor.holding(tracked(x), x.dtype)
    copy.memory.read_only_as = None if is_fresh else "a view of a tensor from outside"
    return copy


def _view(func: Any, args: Args, options: Options) -> Any:
    base = _as_tracked_tensor(args[0], func is aten.lift_fresh.default)
    layouts = _on_layouts(func, (base, *args[1:]), options)
    if any(layout.dtype != base.dtype for layout in tree_leaves(layouts)):
        raise NoRule("a view of a tensor's bits as another type")
    return tree_map_only(torch.Tensor, lambda x: TrackedTensor.over(base.memory, x), layouts)


def _of_integers(func: Any, args: Args, options: Options, tensors: list[Any]) -> Any:
    """PyTorch computes these itself. An undecided operand leaves what it can reach undecided."""
    undecided = elementwise.any_undecided if torch.Tag.pointwise in func.tags else _any_at_all
    is_undecided = undecided(*map(tracked, tensors))
    args, options = tree_map_only(
        torch.Tensor, lambda x: as_tensor(tracked(x).value), (args, options)
    )

    def wrap(x: torch.Tensor) -> TrackedTensor:
        return TrackedTensor.holding(tracked(x).undecided_where(is_undecided), x.dtype)

    return tree_map_only(torch.Tensor, wrap, func(*args, **options))


def _any_at_all(*operands: Tracked) -> Any:
    return any(x.undecided.any() for x in operands)


class Tracking(TorchDispatchMode):  # type: ignore[no-untyped-call, unused-ignore]
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call, unused-ignore]
        self._is_decomposing = False

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Args = (), kwargs: Options | None = None
    ) -> Any:
        options = kwargs or {}
        name = func.overloadpacket.__name__
        if func.namespace == "prims":
            with self:
                return func.impl_aten(*args, **options)
        if func.namespace != "aten" or name.startswith(("rand", "bernoulli", "native_dropout")):
            raise NoRule(str(func))
        if torch._C._dispatch_has_kernel_for_dispatch_key(func.name(), COMPOSITE):
            with self:
                return func._op_dk(COMPOSITE, *args, **options)
        if name == "_local_scalar_dense":
            return tracked(args[0]).decided_value("Tensor.item() or float()").item()
        if name.endswith("_") and not name.endswith("__"):
            return self._in_place(func, name, args, options)
        if outs := [a.name for a in func._schema.arguments if a.is_out]:
            return self._with_out(func, outs, args, options)
        if name in COMPLEX_VIEWS:
            return COMPLEX_VIEWS[name](args[0])
        if func.is_view or name == "_unsafe_view":
            return _view(func, args, options)
        if name in FACTORIES:
            return make(func, _on_layouts(func, args, options), args, options)
        if name in ("_to_copy", "clone"):
            return self._copy(args[0], options.get("dtype") or args[0].dtype)
        return self._compute(func, name, args, options)

    def _compute(self, func: Any, name: str, args: Args, options: Options) -> Any:
        if name in DATA_MOVES:
            return move(func, args, options)
        tensors = _tensors_in((args, options))
        if not any(is_floating(x.dtype) for x in tensors):
            if name not in RULES and name not in DECOMPOSED:
                return self._only_integers(func, args, options, tensors)
            if not any(is_floating(x.dtype) for x in tree_leaves(_on_layouts(func, args, options))):
                return _of_integers(func, args, options, tensors)
        if name in RULES:
            return self._by_rule(func, name, args, options)
        if name in READS_OUTPUT and args[1].element_size() < 4:
            stored = choices.cast(tracked(args[1]), "float32", type_name(args[1].dtype))
            args = (args[0], TrackedTensor.holding(stored, args[1].dtype), *args[2:])
        if name in DECOMPOSED and func in decomposition_table:
            return self._decomposed(decomposition_table[func], args, options)
        raise NoRule(str(func))

    def _only_integers(self, func: Any, args: Args, options: Options, tensors: list[Any]) -> Any:
        results = _of_integers(func, args, options, tensors) if tensors else None
        if not tensors or any(is_floating(x.dtype) for x in _tensors_in(results)):
            raise NoRule(str(func))
        return results

    def _by_rule(self, func: Any, name: str, args: Args, options: Options) -> Any:
        if name in OWN_TYPES:
            dtypes = [args[0].dtype] * 3
        else:
            layouts = tree_leaves(_on_layouts(func, args, options))
            dtypes = [None if layout is None else layout.dtype for layout in layouts]
        args, options = tree_map_only(torch.Tensor, tracked, (args, options))
        dtype = options.pop("dtype", None)
        if dtype is not None:
            args = (choices.converted(args[0], type_name(dtype)), *args[1:])
        results = RULES[name](*args, **options)
        if isinstance(results, Tracked):
            return TrackedTensor.holding(results, dtypes[0] or torch.float32)
        pairs = zip(results, dtypes, strict=False)
        return tuple(x and TrackedTensor.holding(x, kind or torch.float32) for x, kind in pairs)

    def _decomposed(self, formula: Any, args: Args, options: Options) -> Any:
        was_decomposing, self._is_decomposing = self._is_decomposing, True
        try:
            with self:
                return formula(*args, **options)
        finally:
            self._is_decomposing = was_decomposing

    def _cast(self, x: torch.Tensor, dtype: torch.dtype) -> Tracked:
        """The casts inside PyTorch's formulas only give their results the right types."""
        if self._is_decomposing:
            return tracked(x)
        return choices.cast(tracked(x), type_name(x.dtype), type_name(dtype))

    def _copy(self, x: torch.Tensor, dtype: torch.dtype) -> TrackedTensor:
        return TrackedTensor.holding(self._cast(x, dtype), dtype)

    def _in_place(self, func: Any, name: str, args: Args, options: Options) -> Any:
        target = _writable(args[0], func)
        if torch.Tag.inplace_view in func.tags:
            layout = _on_layouts(func, args, options)
            if name.startswith(("resize", "set")):
                raise NoRule(str(func))
            with no_dispatch():
                target.as_strided_(layout.shape, layout.stride(), layout.storage_offset())
        elif name == "copy_":
            source = args[1]
            is_tensor = isinstance(source, torch.Tensor)
            target.write(self._cast(source, target.dtype) if is_tensor else constant(source))
        elif name in ("fill_", "zero_"):
            value = args[1] if name == "fill_" else 0
            target.write(tracked(value) if isinstance(value, torch.Tensor) else constant(value))
        else:
            if not hasattr(aten, name[:-1]):
                raise NoRule(str(func))
            packet = getattr(aten, name[:-1])
            with self:
                result = getattr(packet, func._overloadname, packet)(*args, **options)
            target.write(result.read())
        return target

    def _with_out(self, func: Any, outs: list[str], args: Args, options: Options) -> Any:
        targets = [_writable(options[name], func) for name in outs]
        with self:
            results = func.overloadpacket(
                *args, **{k: v for k, v in options.items() if k not in outs}
            )
        for target, result in zip(targets, _tensors_in(results), strict=True):
            if target.shape != result.shape:
                raise NoRule(f"{func} with an out= of another shape", "Use its result")
            target.write(tracked(result))
        return targets[0] if len(targets) == 1 else tuple(targets)


def _tensors_in(tree: Any) -> list[torch.Tensor]:
    return [x for x in tree_leaves(tree) if isinstance(x, torch.Tensor)]


def _writable(x: Any, func: Any) -> TrackedTensor:
    if not isinstance(x, TrackedTensor):
        raise NoRule(f"{func} to write into a tensor from outside", "Make that tensor inside it")
    return x
