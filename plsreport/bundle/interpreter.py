"""Starting another Python that names files as this one does."""

import os
import sys

PYTHON = [sys.executable, "-P", "-X", f"utf8={sys.flags.utf8_mode}"]


def child_environment(**variables: str) -> dict[str, str]:
    return os.environ | {"PYTHONIOENCODING": "utf-8", **variables}
