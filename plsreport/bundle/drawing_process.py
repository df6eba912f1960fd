"""Drawing on a second core. A command starts this first, so that matplotlib has loaded when the sheets are ready.

It is a plain subprocess, which never imports the user's own script as a process pool would.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from plsreport.bundle.interpreter import PYTHON, child_environment
from plsreport.figures import Order, save_figures

if TYPE_CHECKING:
    Process = subprocess.Popen[bytes]

_process: ContextVar[Process | None] = ContextVar("drawing_process", default=None)


@contextmanager
def drawing_process_started() -> Iterator[None]:
    """The next figures that are asked for inside are drawn by the process."""
    here = str(Path(__file__).parent.parent.parent)
    code = "import sys; sys.path.append(sys.argv[1]); from plsreport.bundle.drawing_process import serve; serve()"
    command, pipe = [*PYTHON, "-c", code, here], subprocess.PIPE
    one_thread = child_environment(OPENBLAS_NUM_THREADS="1")
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=one_thread) as process:
        token = _process.set(process)
        try:
            yield
        finally:
            _process.reset(token)
            process.kill()


@contextmanager
def drawing(order: Order, progress: Callable[[float], None]) -> Iterator[Callable[[], None]]:
    """Gives the function that returns once the figures are written. With no process, that is what draws them."""
    process = _process.get()
    if process is None or not (process.stdin and process.stdout):
        yield partial(save_figures, order, progress)
        return
    _process.set(None)
    answers = process.stdout

    def finish() -> None:
        while (answer := _next_answer(answers)) is not None:
            if isinstance(answer, EOFError):  # the process has died, perhaps for want of memory
                return save_figures(order, progress)
            if isinstance(answer, Exception):
                raise answer
            progress(answer)
        return None

    try:
        with suppress(OSError), process.stdin:
            pickle.dump(order, process.stdin, protocol=5)
        yield finish
    finally:
        process.kill()  # before its folder is cleared away
        process.wait()


def _next_answer(answers: IO[bytes]) -> Any:
    try:
        return pickle.load(answers)
    except EOFError as error:
        return error


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command to answer
    gc.disable()
    import_module("plsreport.figures.drawers")

    def answer(value: Any) -> None:
        os.write(sys.stdout.fileno(), pickle.dumps(value))

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the command has ended
        order = pickle.load(sys.stdin.buffer)
        try:
            save_figures(order, answer)
        except Exception as error:
            answer(error)
        else:
            answer(None)
