"""Sample labels."""

import re

import numpy as np


def sample_labels(texts: np.ndarray | None, n: int) -> np.ndarray:
    """Row numbers where there is no id; integers where every id is written as one; else the text, so 007 stays 007."""
    if texts is None:
        return np.arange(1, n + 1)
    whole = re.compile(r"0|[1-9][0-9]{0,9}")
    return texts.astype(np.int64) if all(map(whole.fullmatch, texts)) else texts
