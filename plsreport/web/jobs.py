"""Analyses that are running, each in a thread that stops at its next report of progress once it is cancelled."""

import logging
import secrets
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plsreport.analysis.analyzing import analyze
from plsreport.bundle.write import write_bundle
from plsreport.errors import InputError, errors_in
from plsreport.web.choices import Choices
from plsreport.web.runs import Runs
from plsreport.wording.progress import listening, stage


class _Cancelled(BaseException):
    """Not an Exception, so that nothing on the way takes it for a fault of the input."""


@dataclass
class Job:
    choices: Choices
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    stage: str = "reading"
    fraction: float = 0.0
    is_cancelled: bool = False
    is_running: bool = True
    options: dict[str, Any] = field(default_factory=dict)
    bundle: Path | None = None
    error: InputError | None = None

    def run(self, runs: Runs, lang: str) -> None:
        try:
            with listening(self._hear), errors_in(lang):
                stage("reading")
                self.options = self.choices.options(lang)
                self.bundle = write_bundle(analyze(self.choices.data.path, **self.options).record, runs.folder)
        except _Cancelled:
            pass
        except InputError as error:
            self.error = error
        except Exception as error:
            logging.exception("The analysis failed")
            self.error = InputError("unexpected", reason=repr(error))
        finally:
            self.is_running = False

    def _hear(self, key: str, fraction: float) -> None:
        if self.is_cancelled:
            raise _Cancelled
        self.stage, self.fraction = key, fraction


class Jobs:
    def __init__(self) -> None:
        self.by_id: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []

    def start(self, choices: Choices, runs: Runs, lang: str) -> Job:
        job = Job(choices)
        self.by_id[job.id] = job
        thread = threading.Thread(target=job.run, args=(runs, lang), daemon=True)
        thread.start()
        self._threads.append(thread)
        return job

    def cancel_all(self) -> None:
        for job in list(self.by_id.values()):
            job.is_cancelled = True
        for thread in self._threads:
            thread.join(timeout=10)
