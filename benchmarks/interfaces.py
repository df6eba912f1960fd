"""Time every command and interface, on a small, a wide and a long table whose shapes nothing was tuned to.

python benchmarks/interfaces.py [small wide long]        the table of all interfaces
python benchmarks/interfaces.py growth                   ten times the rows, the columns and the bundles
python benchmarks/interfaces.py scale                    1,000,000 x 100 and 200 x 100,000
"""

import io
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import PLSREPORT, make_frame, run_process, write_csv

SHAPES = {"small": (45, 12, 2), "wide": (140, 3100, 1), "long": (23_000, 70, 2)}
Y = ["--y", "y*"]
Row = tuple[str, float, float]


def interfaces(n: int, p: int, q: int, folder: Path) -> Iterator[Row]:
    frame = make_frame(n, p, q).round(5)
    data, bundle = write_csv(frame, folder / "t.csv"), folder / "bundle"
    frame.to_excel(folder / "t.xlsx", index=False)
    frame.to_parquet(folder / "t.parquet")
    frame.assign(batch=np.arange(n) // 3).to_csv(folder / "groups.csv", index=False)
    frame.mask((np.random.default_rng(0).random(frame.shape) < 0.02) & (np.arange(p + q) >= q)).to_csv(
        folder / "gaps.csv", index=False
    )
    runs = {
        "run": [data],
        "run, from xlsx": [folder / "t.xlsx"],
        "run, from Parquet": [folder / "t.parquet"],
        **{f"run, to {name}": [data, "--format", name] for name in ("docx", "tex", "pdf")},
        "run, with imputation": [folder / "gaps.csv", "--missing", "mean"],
        "run, with MSC": [data, "--preprocess", "msc"],
        "run, with groups": [folder / "groups.csv", "--x", "x*", "--group", "batch"],
        "run, with 1,000 resamples": [data, "--bootstrap", 1000],
    }
    for number, (name, arguments) in enumerate(runs.items()):
        yield name, *run_process([*PLSREPORT, "run", *arguments, *Y, "--out", folder / str(number or "bundle")])
    commands = {
        "inspect": [data],
        "verify": [bundle],
        "render": [bundle, "--lang", "zh", "--out", folder / "zh"],
        "predict": [bundle, data, "--out", folder / "predicted.csv"],
        "pack": [bundle, "--out", folder / "packed.zip"],
        "site": [bundle, "--out", folder / "site"],
    }
    for name, arguments in commands.items():
        yield name, *run_process([*PLSREPORT, name, *arguments])
    yield "the repro script", *run_process([sys.executable, next(bundle.glob("repro_pls_*.py"))])
    yield (
        "`analyze`, with imports",
        *run_process([sys.executable, "-c", f"import plsreport; plsreport.analyze({str(data)!r}, y='y*')"]),
    )
    yield "the page, upload to result", *run_process([sys.executable, __file__, "page", data, p, q])


def through_the_page(data: Path, p: int, q: int) -> None:
    """The server's share, from its start; a browser is not timed."""
    from plsreport import web

    client = web.create_app(
        web.Uploads(data.parent), web.Jobs(), web.Runs(data.parent / "runs", data.parent)
    ).test_client()
    form = client.post("/upload", data={"file": (io.BytesIO(data.read_bytes()), data.name)}).location
    client.get(form)
    job = client.post(form, data={"y": [f"y{k + 1}" for k in range(q)], "x": [f"x{j + 1}" for j in range(p)]}).location
    while client.get(f"{job}/progress").json["running"]:
        time.sleep(0.1)
    assert 'id="result"' in client.get(job).text


def timed_run(n: int, p: int, folder: Path) -> tuple[float, float]:
    data = write_csv(make_frame(n, p, 1), folder / "t.csv")
    return run_process([*PLSREPORT, "run", data, *Y, "--out", folder / f"{n}x{p}"])


def growth(folder: Path) -> None:
    for small, large in (((15_000, 130), (150_000, 130)), ((120, 4500), (120, 45_000))):
        print(f"{small} to {large}: {timed_run(*large, folder)[0] / timed_run(*small, folder)[0]:.1f} times the time")
    timed_run(45, 12, folder)
    bundles = [shutil.copytree(folder / "45x12", folder / f"copy{number}") for number in range(50)]
    few, many = (run_process([*PLSREPORT, "site", *bundles[:n], "--out", folder / f"site{n}"])[0] for n in (5, 50))
    print(f"a site of 5 bundles to one of 50: {many / few:.1f} times the time ({few:.0f} s, {many:.0f} s)")


def scale(folder: Path) -> None:
    for n, p in ((1_000_000, 100), (200, 100_000)):
        seconds, megabytes = timed_run(n, p, folder)
        verified, report = (
            run_process([*PLSREPORT, "verify", folder / f"{n}x{p}"])[0],
            folder / f"{n}x{p}" / "report.html",
        )
        bound = 4 * n * p * 8 / 2**20 + 500
        memory, size = f"{megabytes:,.0f} MB | {bound:,.0f} MB", report.stat().st_size / 2**20
        print(f"| {n:,} × {p:,} | {seconds:.0f} s | {memory} | {verified:.0f} s | {size:.1f} MB |", flush=True)


def main(names: list[str]) -> None:
    columns = {}
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            if name in SHAPES:
                columns[name] = list(interfaces(*SHAPES[name], Path(scratch)))
            else:
                {"growth": growth, "scale": scale}[name](Path(scratch))
    if columns:
        print("| | " + " | ".join(f"{' × '.join(f'{size:,}' for size in SHAPES[name])}" for name in columns) + " |")
        print("|---|" + "--:|" * len(columns))
    for rows in zip(*columns.values(), strict=True):
        cells = (
            f"{seconds / whole[0][1]:.2f} ({megabytes:.0f} MB)"
            for (_, seconds, megabytes), whole in zip(rows, columns.values(), strict=True)
        )
        print(f"| {rows[0][0]} | " + " | ".join(cells) + " |")
    print(*(f"{name}: 1.00 is {rows[0][1]:.1f} s" for name, rows in columns.items()), sep="\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["page"]:
        through_the_page(Path(sys.argv[2]), *map(int, sys.argv[3:]))
    else:
        main(sys.argv[1:] or list(SHAPES))
