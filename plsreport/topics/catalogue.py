"""The list of topics, and the sheets that they make of a Study."""

import numpy as np
import pandas as pd

from plsreport.calc.study import Study
from plsreport.sheets.collection import Sheets
from plsreport.sheets.declarations import Catalogue, Frames, Parameters
from plsreport.topics import (
    calibration,
    checks,
    coefficients,
    collinearity,
    data,
    model,
    outliers,
    overview,
    performance,
    spectra,
    textbook,
    validation,
)

# In the order of their rows in Parameters.
TOPICS = [
    module.TOPIC
    for module in (
        *(overview, data, model, coefficients, validation, outliers, performance),
        *(collinearity, textbook, spectra, calibration, checks),
    )
]
CATALOGUE = Catalogue(TOPICS)


def sheets_of(study: Study) -> Sheets:
    frames: Frames = {}
    parameters: Parameters = {}
    for topic in TOPICS:
        own_frames, own_parameters = topic.fill(study)
        frames |= own_frames
        parameters |= {name: value for name, value in own_parameters.items() if value is not None}
    values = np.array(list(parameters.values()), dtype=object)
    return Sheets(frames | {"Parameters": pd.DataFrame({"parameter": list(parameters), "value": values})}, CATALOGUE)
