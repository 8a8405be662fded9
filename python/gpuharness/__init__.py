"""Checks GPU kernels against a reference, and times them. docs/python.md is the guide."""

from .arguments import array, constant, inout, integers, log_uniform, normal, output, uniform
from .checks import bench, check
from .frameworks.base import Unsupported
from .plugin import Plugin
from .problem import Problem
from .report import CheckFailed, Report
from .tracked import Arithmetic, NoRule
from .variant import Variant

__all__ = [
    "Arithmetic",
    "CheckFailed",
    "NoRule",
    "Plugin",
    "Problem",
    "Report",
    "Unsupported",
    "Variant",
    "array",
    "bench",
    "check",
    "constant",
    "inout",
    "integers",
    "log_uniform",
    "normal",
    "output",
    "uniform",
]
