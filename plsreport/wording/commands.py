"""An analysis written out as a command and as Python, for people to copy."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from typing import Any

from plsreport.errors import flag_of


def as_command(file: str, options: Mapping[str, Any]) -> str:
    parts = ["plsreport", "run", f".{os.sep}{file}" if file.startswith("-") else file]
    for name, value in options.items():
        flag = flag_of(name)
        for each in value if isinstance(value, tuple) else [value]:
            text = str(each) if isinstance(each, str | int | float | os.PathLike) else "FILE"
            # Names match despite their spaces, so a line break in one need not break the command.
            parts += [flag] if each is True else [flag, re.sub(r"[\n\t]", " ", text)]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def as_python(file: str, options: Mapping[str, Any]) -> str:
    keywords = (f"{name}={list(value) if isinstance(value, tuple) else value!r}" for name, value in options.items())
    return f"import plsreport\n\na = plsreport.analyze({', '.join([repr(file), *keywords])})\na.save()"
