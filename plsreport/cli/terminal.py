"""Showing results and progress in a terminal."""

import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from plsreport.wording.plain_text import aligned
from plsreport.wording.progress import listening

# Where progress goes to a log, a stage is mentioned only once the work has taken this long.
QUIET_SECONDS = 2.0


def speak_utf8() -> None:
    """Never fail on a name that the console's encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def print_lines(lines: list[tuple[str, str]]) -> None:
    for (heading, _), line in zip(lines, aligned(lines), strict=True):
        click.echo(click.style(heading, bold=True) + line[len(heading) :])


@contextmanager
def showing_progress(words: Callable[[str], str]) -> Iterator[None]:
    """A bar on a terminal; elsewhere a line for each long stage. Either way on stderr."""
    if not sys.stderr.isatty():
        started, mentioned = time.monotonic(), set()

        def mention(key: str, _: float) -> None:
            if key not in mentioned and time.monotonic() - started > QUIET_SECONDS:
                mentioned.add(key)
                click.echo(words(f"stage.{key}") + "…", err=True)

        with listening(mention):
            yield
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        task = bar.add_task("", total=None)

        def show(key: str, done: float) -> None:
            bar.update(task, description=words(f"stage.{key}"), completed=min(done, 0.999), total=1)

        with listening(show):
            yield
