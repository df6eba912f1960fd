"""Turn a table into a thesis-ready partial least squares regression analysis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plsreport.errors import InputError
from plsreport.version import __version__

if TYPE_CHECKING:
    from plsreport.analysis.analyzing import analyze
    from plsreport.analysis.inspection import inspect
    from plsreport.analysis.loading import load
    from plsreport.analysis.result import Analysis
    from plsreport.bundle.packing import pack
    from plsreport.bundle.verify.layers import verify
    from plsreport.site import build_site

__all__ = ["Analysis", "InputError", "__version__", "analyze", "build_site", "inspect", "load", "pack", "verify"]

# Imported on first use, so that `plsreport --help` does not wait for numpy.
_HOMES = {
    "Analysis": "analysis.result",
    "analyze": "analysis.analyzing",
    "build_site": "site",
    "inspect": "analysis.inspection",
    "load": "analysis.loading",
    "pack": "bundle.packing",
    "verify": "bundle.verify.layers",
}
InputError.wording = lambda error: import_module("plsreport.wording.words").error_message(error)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'plsreport' has no attribute {name!r}")
    return getattr(import_module(f"plsreport.{_HOMES[name]}"), name)
