"""Long work says how far it has got; whoever runs it (a terminal, a page, nobody) listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send `listener` each stage's key and the fraction of it that is done."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def stage(key: str) -> Callable[[float], None]:
    """Announce a stage, and return the function through which it reports its fraction done."""
    listener = _listener.get()

    def advance(fraction: float) -> None:
        if listener:
            listener(key, fraction)

    advance(0.0)
    return advance
