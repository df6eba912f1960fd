"""The real data that come with plsreport."""

from pathlib import Path

DEMO_DATA = Path(__file__).parents[1] / "data" / "tecator.csv"
DEMO_OPTIONS = {"y": "fat", "x": "x_001:x_100", "test_size": 0.25}
