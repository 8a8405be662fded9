"""Runs a plain NumPy or PyTorch reference on arrays that carry their rounding errors.

The rules are those of `gh::Tracked`. docs/python-references.md says what a reference may use.
"""

from .error import NoRule
from .formats import Arithmetic
from .result import Bounds, Given, Result
from .run import run_reference

__all__ = ["Arithmetic", "Bounds", "Given", "NoRule", "Result", "run_reference"]
