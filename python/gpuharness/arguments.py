"""What a user passes to stand for a kernel's arrays."""

import dataclasses
import math
import operator
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from .elements import dtype_name
from .frameworks import framework_of
from .layout import Layout


@dataclass(frozen=True)
class Distribution:
    name: str
    a: float
    b: float

    def __post_init__(self) -> None:
        if not (math.isfinite(self.a) and math.isfinite(self.b)):
            raise ValueError(f"gh.{self.name} takes finite numbers.")
        if self.name != "normal" and self.a > self.b:
            raise ValueError(f"gh.{self.name} takes the lower end first.")


def uniform(low: float, high: float) -> Distribution:
    """No input set leaves this range."""
    return Distribution("uniform", low, high)


def log_uniform(low: float, high: float) -> Distribution:
    """Positive, with every order of magnitude as likely as any other."""
    if low <= 0:
        raise ValueError("gh.log_uniform takes positive ends.")
    return Distribution("log_uniform", low, high)


def normal(mean: float = 0, deviation: float = 1) -> Distribution:
    if deviation < 0:
        raise ValueError("a standard deviation cannot be negative.")
    return Distribution("normal", mean, deviation)


def integers(low: int, high: int) -> Distribution:
    """Both ends are included."""
    if not all(-(2**31) <= operator.index(end) < 2**31 for end in (low, high)):
        raise ValueError("the ends of gh.integers must fit in 32 bits.")
    return Distribution("integers", low, high)


@dataclass(frozen=True, eq=False)
class Example:
    """A user's own array."""

    stored: NDArray[Any] = dataclasses.field(repr=False)  # on the host
    framework: str
    device: str


@dataclass(frozen=True)
class Input:
    layout: Layout
    values: Distribution | None = None  # these replace those of the example
    example: Example | None = None
    is_constant: bool = False
    is_overwritten: bool = False
    requires_grad: bool = False


@dataclass(frozen=True)
class Output:
    """What is not given comes from the reference's result."""

    shape: tuple[int, ...] | None = None
    dtype: str | None = None
    like: Layout | None = None


def checked_shape(shape: Any) -> tuple[int, ...]:
    try:
        extents = tuple(map(operator.index, shape if hasattr(shape, "__iter__") else [shape]))
    except TypeError:
        raise TypeError(f"a shape is an integer or a tuple of them, not {shape!r}.") from None
    if any(extent < 0 for extent in extents):
        raise ValueError(f"the shape {extents} has a negative extent.")
    return extents


def array(shape: Any, dtype: object = None, *, values: Distribution | None = None) -> Input:
    """An input of random values, in float32 by default. An example tensor may replace the shape."""
    if not isinstance(values, Distribution | None):
        raise TypeError("values is gh.uniform, gh.log_uniform, gh.normal or gh.integers.")
    framework = framework_of(shape)
    if framework is None:
        layout = Layout.row_major(dtype_name(dtype or "float32"), checked_shape(shape))
        return Input(layout, values)
    if dtype is not None:
        raise TypeError("an example tensor has its own type, so give no dtype with it.")
    example = Example(framework.host_copy(shape), framework.name, framework.device_of(shape))
    requires_grad = getattr(shape, "requires_grad", False)
    return Input(framework.layout_of(shape), values, example, requires_grad=requires_grad)


def constant(tensor: Any) -> Input:
    """An input that keeps these values in every input set, such as a mask or a table."""
    if framework_of(tensor) is None:
        raise TypeError(f"gh.constant takes a tensor or an array, not {type(tensor).__name__}.")
    return dataclasses.replace(array(tensor), is_constant=True)


def inout(shape: Any, dtype: object = None, *, values: Distribution | None = None) -> Input:
    """As `array`, for an input that the kernel overwrites with a result."""
    return dataclasses.replace(array(shape, dtype, values=values), is_overwritten=True)


def output(shape: Any = None, dtype: object = None) -> Output:
    """An argument that the kernel writes. An example tensor may replace the shape."""
    if framework := framework_of(shape):
        like = framework.layout_of(shape)
        return Output(like.shape, like.dtype, like)
    return Output(
        None if shape is None else checked_shape(shape),
        None if dtype is None else dtype_name(dtype),
    )


def as_argument(given: object) -> object:
    """Turns an example tensor into an Input. Anything else is passed on as it is."""
    if isinstance(given, list | tuple | dict):
        items = given.values() if isinstance(given, dict) else given
        if any(isinstance(as_argument(item), Input | Output) for item in items):
            raise TypeError(
                f"an argument is a {type(given).__name__} that holds arrays. "
                "Pass each array as an argument of its own."
            )
    return array(given) if framework_of(given) else given
