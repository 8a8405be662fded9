"""Calls a variant's function on the harness's buffers, and takes care of what it returns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import abi
from .binding import Binder
from .boundary import Refusal
from .buffers import Buffer
from .elements import dtype_name, fits_in, is_integer
from .frameworks import framework_of
from .frameworks.base import BAND_FILL
from .layout import Layout
from .open_problem import OpenProblem
from .variant import PlacedVariant

# A kernel's own temporary arrays may lie ahead of its result among an allocator's free blocks.
MOST_POISONED_BLOCKS = 4
ONE_BYTE = Layout.row_major("uint8", (1,))


class Launcher:
    def __init__(
        self, variant: PlacedVariant, problem: OpenProblem | None, setup: abi.Setup
    ) -> None:
        self.function = variant.options.function
        self.framework = variant.framework
        self.device = variant.device
        self.has_chosen_tolerance = bool(problem and problem.problem.tolerance)
        if self.device == "cuda":
            if self.framework.current_gpu() is None:
                raise Refusal(f"{self.framework.name} cannot use the GPU in this installation")
            self.framework.set_stream(self.framework.external_stream(setup.stream))
        binder = Binder(variant, setup)
        self.call = binder.bind(problem)
        self.addresses = setup.buffers[: len(binder.buffers)]
        self.result: object = None
        self.make_views()
        # The engine neither holds nor times the second launch. A framework's own kernels need no
        # bands, and torch.compile would compile again for them.
        writes_own_kernels = "triton" in variant.options.libraries or self.framework.name == "cupy"
        self.banded_launch = 2 if writes_own_kernels else None
        self.launches = 0
        self.bands: list[Any] = []

    def poison_of(self, output: Buffer) -> Any:
        """An array of the output's first byte."""
        return self.framework.view(self.addresses[output.index], ONE_BYTE, self.device)

    def make_views(self) -> None:
        self.views: list[object] = []

        def view(argument: object) -> object:
            if not isinstance(argument, Buffer):
                return argument
            made = self.framework.view(self.addresses[argument.index], argument.layout, self.device)
            if argument.source and argument.source.requires_grad:
                self.framework.require_gradient(made)
            self.views.append(made)
            return made

        self.positional = [view(argument) for argument in self.call.positional]
        self.keywords = {name: view(argument) for name, argument in self.call.keywords.items()}

    def drop_result(self) -> None:
        self.result = None
        self.framework.forget_gradients(self.views)

    def launch(self) -> None:
        self.drop_result()  # so that a loop of launches needs memory for only one
        self.launches += 1
        if self.launches == self.banded_launch:
            self.launch_with_bands()
        else:
            self.call_function()

    def call_function(self) -> None:
        self.result = self.framework.finish(self.function(*self.positional, **self.keywords))

    def launch_with_bands(self) -> None:
        poisoned = [output for output in self.call.returned if output.layout.count > 0]
        if not poisoned:
            self.call_function()
            return
        with self.framework.banding_allocations(self.poison_of(poisoned[0])) as self.bands:
            self.call_function()

    def prepare(self) -> None:
        """Frees the last result, and fills its memory with the poison that its output now holds."""
        blocks = [(output, *self.framework.block_of(array)) for output, array in self.results()]
        self.drop_result()
        held: list[object] = []
        for output, address, size in blocks:
            if output.layout.count == 0:
                continue
            poison = self.poison_of(output)
            for _ in range(MOST_POISONED_BLOCKS):
                if address in map(self.framework.address_of, held):
                    break
                held.append(self.framework.filled_block(size, poison))
        if self.framework.is_functional:  # it takes an array's values to be fixed
            self.make_views()

    def collect(self) -> None:
        bands, self.bands = self.bands, []
        if any((band != BAND_FILL).any() for band in bands):
            raise Refusal("it wrote past the end of an array that it allocated")
        if self.result is None and self.call.returned:
            raise Refusal(
                "it returned nothing. If it writes into an argument, pass gh.output() for that"
            )
        for output, array in self.results():
            self.framework.copy_into(
                self.addresses[output.index], output.layout, self.device, array
            )

    def results(self) -> list[tuple[Buffer, Any]]:
        """Each array that the last launch returned, with its output."""
        result, wanted = self.result, self.call.returned
        if isinstance(result, Mapping):
            outputs = {output.name: output for output in self.call.outputs}
            if not {output.name for output in wanted} <= result.keys() <= outputs.keys():
                raise Refusal(f"it returned {list(result)}, and the outputs are {list(outputs)}")
            return [self.checked(outputs[name], array) for name, array in result.items()]
        if result is None or not wanted:
            return []
        arrays = result if isinstance(result, tuple | list) else [result]
        if len(arrays) != len(wanted):
            names = ", ".join(f'"{output.name}"' for output in wanted)
            raise Refusal(f"it must return {names}, and the number of its results is {len(arrays)}")
        return [self.checked(*pair) for pair in zip(wanted, arrays, strict=True)]

    def checked(self, output: Buffer, array: Any) -> tuple[Buffer, Any]:
        def refuse(found: str, wanted: str) -> Refusal:
            return Refusal(f'it returned {found} for "{output.name}", which {wanted}')

        if isinstance(array, np.generic):
            array = np.asarray(array)
        # A subclass could put its work off until it is read, which is not timed.
        is_plain = type(array).__module__.startswith(self.framework.name)
        if framework_of(array) is not self.framework or not is_plain:
            raise refuse(
                f"a {type(array).__name__}", f"must be a plain {self.framework.name} array"
            )
        if self.framework.device_of(array) != self.device:
            raise refuse("an array on another device", f'is on "{self.device}"')
        layout, dtype = output.layout, dtype_name(array.dtype)
        if tuple(array.shape) != layout.shape:
            raise refuse(f"the shape {tuple(array.shape)}", f"has the shape {layout.shape}")
        if not self.accepts(dtype, layout.dtype):
            cure = f'If that is meant, give returns=[gh.output(dtype="{dtype}")]'
            raise refuse(dtype, f"is {layout.dtype}. {cure}")
        return output, array

    def accepts(self, dtype: str, wanted: str) -> bool:
        """The tolerance allows for rounding a real. Narrowing an integer could hide a fault."""
        if is_integer(wanted):
            return fits_in(dtype, wanted)
        if ("complex" in dtype) != ("complex" in wanted):
            return False
        return fits_in(wanted, dtype) or (self.has_chosen_tolerance and fits_in(dtype, wanted))
