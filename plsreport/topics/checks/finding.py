"""One row of the Checks sheet."""

from dataclasses import dataclass

import numpy as np

SAMPLES_SHOWN = 8
WARN_BELOW, NOTE_BELOW = 0.003, 0.02  # the chance of the same finding in a sound analysis


@dataclass(frozen=True)
class Finding:
    check: str
    status: str
    # The arguments of its wording.
    variable: str | None = None
    response: str | None = None
    count: int | None = None
    value: float | None = None
    limit: float | None = None
    samples: str | None = None


def status(warning: object, note: object = False) -> str:
    return "warning" if warning else "note" if note else "ok"


def listed(samples: np.ndarray) -> str | None:
    names = [str(sample)[:60] for sample in samples[:SAMPLES_SHOWN]]
    return ", ".join([*names, "…"] if len(samples) > SAMPLES_SHOWN else names) or None


def worst(sizes: np.ndarray) -> int:
    """The position of the largest. Rounding error does not decide between equals."""
    return int(np.argmax(np.round(sizes, 8)))
