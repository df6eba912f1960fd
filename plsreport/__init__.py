"""Turn a table into a thesis-ready partial least squares regression analysis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plsreport.errors import InputError
from plsreport.version import __version__

if TYPE_CHECKING:
    from plsreport.analysis import Analysis
    from plsreport.inspection import inspect
    from plsreport.loading import load
    from plsreport.packing import pack
    from plsreport.pipeline import analyze
    from plsreport.site import build_site
    from plsreport.verification import verify

__all__ = ["Analysis", "InputError", "__version__", "analyze", "build_site", "inspect", "load", "pack", "verify"]

# Imported on first use, so that `plsreport --help` does not wait for numpy.
_HOMES = {
    "Analysis": "analysis",
    "analyze": "pipeline",
    "build_site": "site",
    "inspect": "inspection",
    "load": "loading",
    "pack": "packing",
    "verify": "verification",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'plsreport' has no attribute {name!r}")
    return getattr(import_module(f"plsreport.{_HOMES[name]}"), name)
