"""The one error that users see: a message key and its arguments, worded in their language when shown."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, ClassVar


class InputError(ValueError):
    """Bad input or usage. `str(error)` gives the cause, the place and the remedy.

    `key` names the message in `templates/<lang>/errors.toml`; `option` is the option to blame, if there is one.
    """

    # Wording raises this error too, and so lies above this module. The package's `__init__` supplies it.
    wording: ClassVar[Callable[[InputError], str]]

    def __init__(self, key: str, /, option: str | None = None, **arguments: Any) -> None:
        super().__init__(key)
        self.key = key
        self.option = option
        self.arguments = arguments
        self.lang = "en"

    def __str__(self) -> str:
        return type(self).wording(self)


class NotVerified(InputError):
    """A bundle that had to pass `verify` did not."""


def flag_of(option: str) -> str:
    """An option as it is typed on the command line."""
    return "--" + option.replace("_", "-")


@contextmanager
def errors_in(lang: str) -> Iterator[None]:
    """Have any InputError raised inside worded in `lang`."""
    try:
        yield
    except InputError as error:
        error.lang = lang
        raise


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a slip for."""
    by_folded = {each.casefold(): each for each in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None
