"""`python -m gpuharness` is the command, with this Python as the worker for .py plugins."""

import os
import signal
import sys

from .library import COMMAND


def main() -> None:
    os.environ.setdefault("GPUHARNESS_PYTHON", sys.executable)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(COMMAND, ["gpuharness", *sys.argv[1:]])


if __name__ == "__main__":
    main()
