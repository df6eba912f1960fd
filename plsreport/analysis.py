import pandas as pd
from plsreport.bundle.record import Record


class Analysis:
    def __init__(self, record: Record) -> None:
        self._record = record
        self.sheets = record.sheets

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._record.sheets[name].copy()
