"""The sheets of an earlier format, as this release would have written them."""

from plsreport.sheets.declarations import Frames


def migrated(sheets: Frames, format_version: int) -> Frames:
    """A sheet that needs no change is passed on as the same object."""
    return _with_flagged_rows_counted(sheets) if format_version == 1 else sheets


def _with_flagged_rows_counted(sheets: Frames) -> Frames:
    """In format 1, n_flagged_others counted every test and new row, flagged or not."""
    parameters = sheets["Parameters"]
    others = sheets["Outliers"].query("set != 'train'")
    is_miscounted = (parameters["parameter"] == "n_flagged_others") & (parameters["value"] == len(others))
    if not is_miscounted.any() or others["flag"].notna().all():
        return sheets
    values = parameters["value"].mask(is_miscounted, int(others["flag"].count()))
    return sheets | {"Parameters": parameters.assign(value=values)}
