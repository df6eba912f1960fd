"""Choose which of very many points to draw. Nothing here is random, and the extremes always stay."""

import numpy as np

# The captions state these limits.
MOST_POINTS = 2000  # of one set in a scatter plot
MOST_IN_ORDER = 150  # samples along a line

CLOUD_CELLS = 50  # along each axis


def evenly_spaced(n: int, count: int) -> np.ndarray:
    return np.linspace(0, n - 1, min(n, count)).round().astype(int)


def extreme_rows(*columns: np.ndarray) -> np.ndarray:
    known = [column for column in columns if not np.isnan(column).all()]
    return np.array([find(column) for column in known for find in (np.nanargmin, np.nanargmax)], dtype=int)


def thin_cloud(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Evenly spaced rows show where the cloud is dense. One more from each grid cell they miss shows its outliers."""
    rows = evenly_spaced(len(x), MOST_POINTS)
    if len(rows) == len(x):
        return rows
    across, up = (((each - each.min()) / (np.ptp(each) or 1) * (CLOUD_CELLS - 1)).astype(int) for each in (x, y))
    cells = across * CLOUD_CELLS + up
    missed = np.flatnonzero(~np.isin(cells, cells[rows]))
    missed = missed[np.argsort(missed * 0.618034 % 1)]  # scrambled, or sorted data would show the grid
    strays = missed[np.unique(cells[missed], return_index=True)[1]]
    return np.unique(np.concatenate([rows, strays, extreme_rows(x, y)]))
