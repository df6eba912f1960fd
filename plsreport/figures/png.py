"""Write figures as PNG files: faster than `savefig`, and the same bytes every time."""

import struct
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure


def png_chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def write_png(path: Path, rgba: np.ndarray, dpi: int) -> None:
    height, width, _ = rgba.shape
    lines = np.zeros((height, 1 + 3 * width), np.uint8)  # each starts with a 0, for "not filtered"
    for channel in range(3):
        lines[:, 1 + channel :: 3] = rgba[:, :, channel]
    per_metre = round(dpi / 0.0254)
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))  # 8-bit RGB
        + png_chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1))
        + png_chunk(b"IDAT", zlib.compress(lines.data, 2))
        + png_chunk(b"IEND", b"")
    )


def save_pngs(
    figures: Iterable[tuple[str, Figure]], folder: Path, dpi: int, drawn: Callable[[int], None] = lambda count: None
) -> None:
    """A second thread compresses each picture while the next one is drawn."""
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(max_workers=1) as writer:
        writes = []
        for name, figure in figures:
            figure.set_dpi(dpi)
            rgba, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
            pixels = np.frombuffer(rgba, np.uint8).reshape(height, width, 4)
            writes.append(writer.submit(write_png, folder / f"{name}.png", pixels, dpi))
            drawn(len(writes))
        for write in writes:
            write.result()  # raises what the thread raised
