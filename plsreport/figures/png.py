"""Write figures as PNG files: faster than `savefig`, and the same bytes every time."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


def write_png(path: Path, rgba: bytes, size: tuple[int, int], dpi: int) -> None:
    Image.frombytes("RGB", size, rgba, "raw", "RGBX").save(path, dpi=(dpi, dpi), compress_level=2)


def save_pngs(
    figures: Iterable[tuple[str, Figure]], folder: Path, dpi: int, drawn: Callable[[int], None] = lambda count: None
) -> None:
    """A second thread compresses each picture while the next one is drawn."""
    with ThreadPoolExecutor(max_workers=1) as writer:
        writes = []
        for name, figure in figures:
            figure.set_dpi(dpi)
            rgba, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
            writes.append(writer.submit(write_png, folder / f"{name}.png", rgba, size, dpi))
            drawn(len(writes))
        for write in writes:
            write.result()  # raises what the thread raised
