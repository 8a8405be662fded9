"""The worker process of a run that has .py plugins."""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

from . import abi
from .boundary import Boundary, Refusal
from .library import library
from .plugin import Plugin
from .publication import Publication


def import_script(file: Path) -> Plugin:
    """Two builds of a plugin may have one file name, so the module is named after the path."""
    name = "gpuharness_plugin_" + str(file.with_suffix("")).replace("/", "_").replace(".", "_")
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.parent))
    spec.loader.exec_module(module)
    plugins = {each for each in vars(module).values() if isinstance(each, Plugin)}
    if len(plugins) != 1:
        raise Refusal(
            f'must make one plugin, as in plugin = gh.Plugin("mine"), not {len(plugins)}.'
        )
    return plugins.pop()


def turn_memory_pools_off() -> None:
    """Inside a pool, compute-sanitizer cannot see where an array ends."""
    os.environ |= {"PYTORCH_NO_CUDA_MEMORY_CACHING": "1", "XLA_PYTHON_CLIENT_ALLOCATOR": "platform"}
    if cupy := sys.modules.get("cupy"):
        cupy.cuda.set_allocator(None)


def serve() -> None:
    """Under compute-sanitizer, the argument is a file of jobs."""
    # JAX would otherwise take three quarters of the GPU's memory, whatever the problem needs.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    batch_file = os.fsencode(sys.argv[1]) if sys.argv[1:] else None
    if batch_file:
        turn_memory_pools_off()
    boundary = Boundary(sys.stderr.write)
    publications: list[Publication] = []

    def load(file: bytes, plugin: Any) -> None:
        publications.append(import_script(Path(os.fsdecode(file))).publish(boundary))
        if batch_file:
            turn_memory_pools_off()  # now also that of a library which the script has imported
        plugin[0] = ctypes.pointer(publications[-1].plugin)
        library().gpuharness_set_script_loader(loader)  # a gh.check in the script sets its own

    loader: Any = abi.ScriptLoader(
        lambda file, out, error: boundary.run(lambda: load(file, out), error)
    )
    library().gpuharness_set_script_loader(loader)
    sys.exit(library().gpuharness_serve(batch_file))
