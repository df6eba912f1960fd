"""Zip files whose bytes depend on their contents alone."""

import zipfile
from datetime import datetime
from pathlib import Path
from typing import IO, Any

# The dates that a zip can hold.
_FIRST_DATE, _LAST_DATE = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58)


class SteadyZip(zipfile.ZipFile):
    """Gives every entry the same time and permissions, whatever the clock and the file system say."""

    def __init__(self, path: Path | IO[bytes], time: datetime, level: int | None = None) -> None:
        super().__init__(path, "w", zipfile.ZIP_DEFLATED, compresslevel=level, strict_timestamps=False)
        self._time = min(max(time.timetuple()[:6], _FIRST_DATE), _LAST_DATE)

    def open(self, name: Any, mode: Any = "r", *arguments: Any, **options: Any) -> IO[bytes]:
        if mode == "w":
            name.date_time, name.create_system, name.external_attr = self._time, 3, 0o100644 << 16
        return super().open(name, mode, *arguments, **options)
