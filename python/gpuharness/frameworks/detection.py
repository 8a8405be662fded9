"""Finds the array libraries that a function's code refers to."""

import functools
import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType

LIBRARIES = {name: name for name in ("triton", "torch", "cupy", "jax", "numpy")}
LIBRARIES |= {"cupyx": "cupy", "jaxlib": "jax", "scipy": "numpy"}
DEEPEST_CALL = 4


def library_of(value: object) -> str | None:
    if isinstance(value, ModuleType):
        modules = [value.__name__]
    else:
        classes = (value if isinstance(value, type) else type(value)).__mro__
        modules = [each.__module__ for each in classes]
        if inspect.isroutine(value):
            modules.append(getattr(value, "__module__", None) or "")
    roots = (module.partition(".")[0] for module in modules)
    return next((LIBRARIES[root] for root in roots if root in LIBRARIES), None)


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def used_by_function(function: FunctionType) -> Iterator[object]:
    names = names_in(function.__code__)
    values = [function.__globals__[name] for name in names & function.__globals__.keys()]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it has not been assigned yet
            values.append(cell.cell_contents)
    values += function.__defaults__ or ()
    yield from values
    for module in values:
        if isinstance(module, ModuleType) and not library_of(module):
            yield from (vars(module)[name] for name in names & vars(module).keys())
    # An import inside the function. `numpy` is also the name of a tensor's method.
    yield from (ModuleType(name) for name in names & LIBRARIES.keys() - {"numpy"})


def used_by(value: object) -> Iterator[object]:
    if isinstance(value, FunctionType):
        yield from used_by_function(value)
    elif isinstance(value, functools.partial):
        yield from (value.func, *value.args, *value.keywords.values())
    elif inspect.isroutine(value):
        yield from (getattr(value, name, None) for name in ("__self__", "__func__"))
    elif callable(value) and not isinstance(value, type):
        yield from (type(value).__call__, getattr(value, "__wrapped__", None))


def libraries_used(function: object) -> set[str]:
    """Some of "triton", "torch", "cupy", "jax" and "numpy". It follows calls of other functions."""
    found: set[str] = set()
    seen: dict[int, object] = {}
    level = [function]
    for _ in range(DEEPEST_CALL + 1):
        fresh = {id(value): value for value in level if id(value) not in seen}
        seen |= fresh
        level = []
        for value in fresh.values():
            if library := library_of(value):
                found.add(library)
            else:
                level += used_by(value)
    return found
