"""Carries a declared arithmetic across the ABI."""

from . import abi
from .elements import dtype_name
from .tracked import Arithmetic


def arithmetic_to_abi(arithmetic: Arithmetic) -> abi.Arithmetic:
    accumulator, tensor_cores = (
        abi.FORMATS.index(name if name in (None, "tf32") else dtype_name(name))
        for name in (arithmetic.accumulator, arithmetic.tensor_cores)
    )
    flags = abi.FAST_MATH * arithmetic.fast_math | abi.FLUSH_TO_ZERO * arithmetic.flush_to_zero
    return abi.Arithmetic(accumulator, tensor_cores, flags)


def arithmetic_from_abi(arithmetic: abi.Arithmetic) -> Arithmetic:
    return Arithmetic(
        accumulator=abi.FORMATS[arithmetic.accumulator],
        tensor_cores=abi.FORMATS[arithmetic.tensor_cores],
        fast_math=bool(arithmetic.flags & abi.FAST_MATH),
        flush_to_zero=bool(arithmetic.flags & abi.FLUSH_TO_ZERO),
    )
