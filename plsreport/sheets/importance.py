"""The rule of thumb for VIP, which the sheets and the figures share."""

import numpy as np


def is_important(vip: np.ndarray) -> np.ndarray:
    """Rounding must not decide for a VIP that is exactly 1."""
    return vip > 1 + 1e-9
