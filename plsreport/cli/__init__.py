"""The command line. Nothing heavy is imported until a command runs, so that `--help` answers at once."""

import atexit
import gc
import os
import sys

import click

from plsreport.cli.analysing import demo, inspect, run, serve
from plsreport.cli.bundles import pack, predict, render, site, templates, verify
from plsreport.cli.terminal import speak_utf8
from plsreport.errors import InputError, NotVerified
from plsreport.version import __version__
from plsreport.wording.plain_text import printable


@click.group(
    commands=[demo, serve, run, inspect, verify, render, predict, pack, site, templates],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="plsreport")
def commands() -> None:
    """Turn a table into a thesis-ready partial least squares (PLS) regression analysis.

    Start with `plsreport demo`, then `plsreport run DATA --y COLUMN`. `plsreport serve` does the same in
    your browser.
    """


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In the C locale Python cannot name a Chinese file or column, and it takes UTF-8 mode only as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    speak_utf8()
    # The libraries load half a million objects that live to the end. Searching them for garbage costs a tenth of a run.
    gc.set_threshold(200_000)
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps what a wide table once needed
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")  # idle threads would spin on the core that draws
    atexit.register(gc.freeze)
    try:
        commands(prog_name="plsreport")
    except InputError as error:
        click.echo("plsreport: " + "\n".join(map(printable, str(error).split("\n"))), err=True)
        sys.exit(1 if isinstance(error, NotVerified) else 2)
