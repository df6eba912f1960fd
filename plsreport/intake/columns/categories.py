"""Text predictors as 0/1 columns."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

# For each text predictor, the name of each category's column.
Categories = Mapping[str, Mapping[str, str]]


def category_key(text: str) -> str:
    """Categories match despite letter case and stray spaces."""
    return " ".join(text.split()).casefold()


def indicators(texts: np.ndarray, categories: Sequence[str]) -> np.ndarray:
    """A column for each category. A row is missing where its text is blank or is none of them."""
    codes, distinct = pd.factorize(texts)
    position = {category_key(category): index for index, category in enumerate(categories)}
    found = np.array([position.get(category_key(text), -1) for text in distinct], dtype=int)[codes, None]
    return np.where(found < 0, np.nan, found == np.arange(len(categories)))  # (41)


def with_indicators(
    names: Sequence[str], numbers: np.ndarray, texts: Mapping[str, np.ndarray], categories: Categories
) -> tuple[list[str], np.ndarray]:
    """The model's variables and their values. `numbers` holds those of the predictors `names` that are not text."""
    if not categories:
        return list(names), numbers
    variables: list[str] = []
    blocks, numeric = [], iter(numbers.T)
    for name in names:
        variables += categories[name].values() if name in categories else [name]
        blocks.append(indicators(texts[name], list(categories[name])) if name in categories else next(numeric))
    return variables, np.column_stack(blocks)


def source_columns(variables: Iterable[str], categories: Categories) -> list[str]:
    """The column of the table that each of the model's variables comes from."""
    source = {variable: name for name, coded in categories.items() for variable in coded.values()}
    return [source.get(variable, variable) for variable in variables]
