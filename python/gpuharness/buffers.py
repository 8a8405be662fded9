"""A problem's buffers, as Python and as the ABI describe them."""

import ctypes
from dataclasses import dataclass

from . import abi
from .arguments import Input
from .elements import DTYPES
from .layout import Layout, row_major_strides


@dataclass(frozen=True)
class Buffer:
    index: int
    name: str
    layout: Layout
    is_output: bool = False
    overwrites: int | None = None  # the index of the input whose memory this output uses
    is_constant: bool = False
    source: Input | None = None  # of an input that Python generates

    def to_abi(self) -> abi.Buffer:
        extents = self.layout.extents
        return abi.Buffer(
            name=self.name.encode(),
            type=DTYPES.index(self.layout.dtype),
            flags=abi.BUFFER_OUTPUT * self.is_output
            | abi.BUFFER_CONSTANT * self.is_constant
            | abi.BUFFER_OVERWRITES * (self.overwrites is not None),
            overwrites=self.overwrites or 0,
            rank=len(extents),
            shape=(ctypes.c_uint64 * len(extents))(*extents),
            offset=self.layout.offset,
            padding=self.layout.padding,
        )

    @classmethod
    def from_abi(cls, index: int, buffer: abi.Buffer) -> "Buffer":
        extents = buffer.shape[: buffer.rank]
        shape = (*extents[:-1], extents[-1] - buffer.padding) if extents else ()
        return cls(
            index,
            buffer.name.decode(),
            Layout(DTYPES[buffer.type], shape, row_major_strides(extents), buffer.offset),
            is_output=bool(buffer.flags & abi.BUFFER_OUTPUT),
            overwrites=buffer.overwrites if buffer.flags & abi.BUFFER_OVERWRITES else None,
            is_constant=bool(buffer.flags & abi.BUFFER_CONSTANT),
        )
