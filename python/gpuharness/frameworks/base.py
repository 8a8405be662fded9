"""What the harness needs of an array library."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from ..elements import dtype_name
from ..layout import Layout

BAND_BYTES = 4096
BAND_FILL = 0x5A


class Unsupported(Exception):  # noqa: N818, as in C++
    """A variant raises this for a problem that it cannot do, and the case is then skipped."""


class Framework(ABC):
    """A `device` is "host" or "cuda", which means the current GPU."""

    name: str
    devices: tuple[str, ...] = ("host", "cuda")
    # Its arrays cannot be written into, and it cannot be given a stream.
    is_functional = False

    @abstractmethod
    def current_gpu(self) -> int | None:
        """None if it can use no GPU."""

    @abstractmethod
    def device_of(self, array: Any) -> str: ...

    @abstractmethod
    def address_of(self, array: Any) -> int: ...

    def element_strides(self, array: Any) -> tuple[int, ...]:
        return tuple(stride // array.itemsize for stride in array.strides)

    def layout_of(self, array: Any) -> Layout:
        offset = self.address_of(array) % 16 // array.itemsize
        strides = self.element_strides(array)
        return Layout(dtype_name(array.dtype), tuple(array.shape), strides, offset)

    @abstractmethod
    def host_copy(self, array: Any) -> NDArray[Any]:
        """The array's bits, in the type that `storage_type` gives."""

    @abstractmethod
    def view(self, address: int, layout: Layout, device: str) -> Any:
        """An array over one of the harness's buffers."""

    def copy_into(self, address: int, layout: Layout, device: str, result: Any) -> None:
        self.view(address, layout, device)[...] = result

    def block_of(self, array: Any) -> tuple[int, int]:
        """The address and the bytes of the memory that was allocated for the array."""
        return self.address_of(array), array.nbytes

    @abstractmethod
    def filled_block(self, size: int, byte: Any) -> Any:
        """A new array that repeats `byte`, an array of one, without waiting for the GPU."""

    @contextmanager
    def banding_allocations(self, poison: Any) -> Iterator[list[Any]]:
        """Meanwhile new arrays start as `poison`, an array of one byte, and a guard band follows
        each. The list receives the bands."""
        yield []

    def require_gradient(self, view: Any) -> None:  # noqa: B027, since only PyTorch has this
        pass

    def forget_gradients(self, views: list[Any]) -> None:  # noqa: B027
        """So that a kernel which calls backward() does not add to its last launch's result."""

    def finish(self, result: Any) -> Any:
        """Waits for a kernel's result, where the harness's stream does not order it."""
        return result

    def current_stream(self) -> Any:
        return None

    def external_stream(self, handle: int) -> Any:
        return None

    def set_stream(self, stream: Any) -> None:  # noqa: B027, since some have no streams
        pass

    @contextmanager
    def keeping_stream(self) -> Iterator[None]:
        before = self.current_stream()
        try:
            yield
        finally:
            self.set_stream(before)
