"""`serve`: a local page over `inspect` and `analyze`. It has no analysis logic of its own."""

import logging
import secrets
import signal
import sys
import tempfile
import threading
import webbrowser
from importlib import import_module
from pathlib import Path

import click
from waitress import create_server

from plsreport.errors import InputError
from plsreport.web.app import create_app
from plsreport.web.guard import Guard
from plsreport.web.jobs import Jobs
from plsreport.web.runs import Runs
from plsreport.web.uploads import MOST_BYTES, Uploads


def serve(port: int, folder: Path, opens_browser: bool) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    _leave_on_signals()
    with tempfile.TemporaryDirectory(prefix="plsreport-", ignore_cleanup_errors=True) as scratch:
        jobs = Jobs()
        guard = Guard(create_app(Uploads(Path(scratch)), jobs, Runs(folder, Path(scratch))), secrets.token_urlsafe(24))
        try:
            server = create_server(guard, host="127.0.0.1", port=port, threads=8, max_request_body_size=2 * MOST_BYTES)
        except OSError as error:
            raise InputError("port_taken", port=port, reason=error.strerror) from error
        address = f"http://127.0.0.1:{server.effective_port}/{guard.token}/"
        click.echo(address)
        click.echo("Open this address in your browser. Keep this window open; Ctrl-C here ends it.", err=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        # While the user chooses a file, so that the first run need not wait for matplotlib.
        threading.Thread(target=import_module, args=("plsreport.figures.drawers",), daemon=True).start()
        try:
            server.run()
        finally:
            jobs.cancel_all()


def _leave_on_signals() -> None:
    """Closing the terminal must delete the uploads, as Ctrl-C does."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit(0))
