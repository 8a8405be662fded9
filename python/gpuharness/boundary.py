"""Runs Python code for the engine. No exception may unwind into C, so each becomes a status."""

import signal
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import abi
from .frameworks.base import Unsupported
from .tracked import NoRule

LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
OWN_FOLDER = f"{Path(__file__).parent}/"


class Refusal(Exception):  # noqa: N818
    """The case fails, and the message says all there is to say."""


def frames_of(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [each for each in frames if not each.filename.startswith((OWN_FOLDER, "<frozen"))]


def users_line(error: BaseException) -> str | None:
    """The last line of the user's own code that the exception passed through."""
    frames = frames_of(error)
    own = [each for each in frames if not each.filename.startswith(LIBRARY_FOLDERS)] or frames
    return f"{own[-1].filename}:{own[-1].lineno}" if own else None


def one_line(error: BaseException) -> str:
    text = " ".join("".join(traceback.format_exception_only(error)).split())
    if len(text) > 600:
        text = f"{text[:300]} ... {text[-300:]}"
    place = users_line(error)
    return f"{place}: {text}" if place else text


def users_traceback(error: BaseException) -> str:
    summary = traceback.TracebackException.from_exception(error)
    summary.stack = traceback.StackSummary.from_list(frames_of(error))
    return "".join(summary.format())


class Boundary:
    def __init__(self, on_traceback: Callable[[str], object]) -> None:
        # It gets text, since the frames of a kernel hold arrays whose memory is about to be freed.
        self.on_traceback = on_traceback
        self.is_interrupted = False
        self.is_inside = False
        self.no_rule: NoRule | None = None

    def run(self, body: Callable[[], object], error: Any) -> int:
        """`error` points to the gh_error."""
        try:
            try:
                self.is_inside = True
                if self.is_interrupted:
                    raise KeyboardInterrupt
                body()
            finally:
                self.is_inside = False
        except BaseException as raised:
            status, message = self.describe(raised)
            error.contents.message = message.encode(errors="replace")[:1023]
            return status
        return abi.OK

    def describe(self, raised: BaseException) -> tuple[int, str]:
        if isinstance(raised, KeyboardInterrupt):
            self.is_interrupted = True
            return abi.FAILED, "the run was interrupted"
        if isinstance(raised, Unsupported | Refusal):
            return abi.FAILED if isinstance(raised, Refusal) else abi.UNSUPPORTED, str(raised)
        if isinstance(raised, NoRule):
            place = users_line(raised)
            operation = f"{raised.operation} (at {place})" if place else raised.operation
            self.no_rule = NoRule(operation, raised.advice)
            return abi.BAD_INPUT, str(self.no_rule)
        self.on_traceback(users_traceback(raised))
        return abi.FAILED, one_line(raised)

    @contextmanager
    def watching_for_interrupts(self) -> Iterator[None]:
        """Ctrl-C makes every later call fail, so that the engine unwinds, and is then raised.

        Python's own handler could raise just outside `run`, where ctypes would drop the exception.
        """

        def on_interrupt(*_: object) -> None:
            self.is_interrupted = True
            if self.is_inside:
                self.is_inside = False
                raise KeyboardInterrupt

        is_ours = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if is_ours:
            signal.signal(signal.SIGINT, on_interrupt)
        try:
            yield
        finally:
            if is_ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)
            if self.is_interrupted:
                raise KeyboardInterrupt from None
