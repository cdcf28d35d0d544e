"""Long calls into the library, their warnings, and Ctrl-C.

Python runs signal handlers only on its main thread, and never while that is inside C. So each long
call gets a thread of its own, and the caller waits where KeyboardInterrupt can reach it. The
library polls a flag in C, so the work takes the GIL only to warn. OpenMP's threads end with that
thread, which keeps a later fork() safe.
"""
import atexit
import ctypes
import inspect
import threading
import warnings
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ._library import Error, NoticeCallback, WarnCallback, decode, error_from, lib, weft_context

Value = TypeVar("Value")

# _thread.interrupt_main() sends no signal, and so wakes no wait.
POLL_SECONDS = 0.05
# A read from a pipe or a terminal polls nothing. It is left to end by itself, and commits no file.
GRACE_SECONDS = 2


class WeftWarning(UserWarning):
    """What the program would print as a warning."""


WeftWarning.__module__ = "weft"


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WeftWarning, stacklevel=level)


class Work:
    """A weft_context, and what the library has said through it."""

    def __init__(self) -> None:
        self.stop = ctypes.c_bool()
        messages: list[str] = []
        failures: list[Error] = []
        self.messages, self.failures = messages, failures

        def on_notice(_: object, notice: Any) -> None:
            messages.append(decode(notice.contents.message))
            if notice.contents.status:
                failures.append(error_from(notice.contents))

        self.context = weft_context(
            seed=1, limit_scale=1, data=ctypes.addressof(self.stop),
            progress=ctypes.cast(lib.weft_progress_until_set, ctypes.c_void_p),
            warn=WarnCallback(lambda _, message: messages.append(decode(message))),
            notice=NoticeCallback(on_notice))

    def run(self, job: Callable[[], Value]) -> Value:
        """`job` must keep alive whatever it passes to the library, since it may outlast this."""
        worker = Worker(self, job)
        try:
            worker.start()
            while not worker.done.wait(POLL_SECONDS):
                pass
        except BaseException:
            self.stop.value = True
            worker.done.wait(GRACE_SECONDS)
            raise
        if self.stop:
            raise KeyboardInterrupt
        for message in self.messages:
            warn(message)
        if worker.failure:
            raise worker.failure
        return worker.value


class Worker(threading.Thread, Generic[Value]):
    value: Value

    def __init__(self, work: Work, job: Callable[[], Value]) -> None:
        super().__init__(name="weft", daemon=True)
        self.work, self.job = work, job
        self.failure: BaseException | None = None
        # An interrupted join() takes the thread to have ended, before Python 3.13.
        self.done = threading.Event()

    def run(self) -> None:
        try:
            self.value = self.job()
        except BaseException as failure:
            self.failure = failure
        self.done.set()


def unfinished() -> list[Worker[Any]]:
    return [thread for thread in threading.enumerate()
            if isinstance(thread, Worker) and not thread.done.is_set()]


def interrupt() -> None:
    """Stops every call that is running, each of which raises KeyboardInterrupt in its own thread.

    Ctrl-C by itself reaches only a call that the main thread made.
    """
    for worker in unfinished():
        worker.work.stop.value = True


@atexit.register
def leave_nothing_behind() -> None:
    interrupt()
    if unfinished():
        lib.weft_abandon()
