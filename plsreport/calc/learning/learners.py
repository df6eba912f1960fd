"""A learner takes training rows and returns something that predicts. Steps in front of a learner are a learner too."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from plsreport.calc.arrays import Array, Mask, Rows


@dataclass(frozen=True)
class Data:
    """Training rows."""

    x: Array  # (n, p)
    y: Array  # (n, q)
    rows: Rows  # their numbers among all the training rows, by which a splitter knows them
    groups: Rows | None

    @classmethod
    def of(cls, x: Array, y: Array, groups: Rows | None = None) -> Data:
        return cls(x, y, np.arange(len(y)), groups)

    def take(self, some: Rows) -> Data:
        return Data(self.x[some], self.y[some], self.rows[some], None if self.groups is None else self.groups[some])

    def without(self, fold: Rows) -> Data:
        return self.take(np.delete(np.arange(len(self.y)), fold))


class Predictor(Protocol):
    def predict(self, x: Array) -> Array: ...


class Learner[Learned: Predictor = Predictor](Protocol):
    def learn(self, data: Data) -> Learned: ...


class Candidates(Learner, Protocol):
    """Several learners that learn together. Their predictions stand along a first axis, (candidates, n, q)."""

    def pick(self, index: int) -> Learner: ...


class Transform:
    """What a step has learned."""

    def apply(self, x: Array) -> Array:
        raise NotImplementedError

    def saved(self) -> Mapping[str, Array]:
        """What the workbook must keep of it: a value for each column of X, by name."""
        return {}


class Step:
    def learn(self, data: Data) -> Transform:
        raise NotImplementedError

    def is_fixed(self, x: Array) -> bool:
        """Whether it does the same to these rows whichever of them it learns from, and so can be done once."""
        return False

    def restored(self, saved: Mapping[str, Array]) -> Transform:
        """The transform that saved these values."""
        raise NotImplementedError


class RowStep(Step, Transform):
    """A step that treats each row alone, and so learns nothing."""

    def learn(self, data: Data) -> Self:
        return self

    def is_fixed(self, x: Array) -> bool:
        return True

    def restored(self, saved: Mapping[str, Array]) -> Self:
        return self


@dataclass(frozen=True, eq=False)
class KeepColumns(RowStep):
    columns: Mask | Rows

    def apply(self, x: Array) -> Array:
        return x[:, self.columns]


@dataclass(frozen=True)
class Transforms(Transform):
    each: tuple[Transform, ...]

    def apply(self, x: Array) -> Array:
        for transform in self.each:
            x = transform.apply(x)
        return x

    def saved(self) -> Mapping[str, Array]:
        return {name: values for transform in self.each for name, values in transform.saved().items()}


def learn_steps(steps: tuple[Step, ...], data: Data) -> tuple[Transforms, Data]:
    """Each step learns from what the one before it left. Returns what they learned, and the rows after them all."""
    learned = []
    for step in steps:
        learned.append(step.learn(data))
        data = replace(data, x=learned[-1].apply(data.x))
    return Transforms(tuple(learned)), data


@dataclass(frozen=True)
class Chained[Learned: Predictor]:
    transforms: Transforms
    predictor: Learned

    def predict(self, x: Array) -> Array:
        return self.predictor.predict(self.transforms.apply(x))


@dataclass(frozen=True)
class Chain[Learned: Predictor]:
    """Steps in front of a learner. In front of candidates, it is candidates."""

    steps: tuple[Step, ...]
    learner: Learner[Learned]

    def learn(self, data: Data) -> Chained[Learned]:
        transforms, data = learn_steps(self.steps, data)
        return Chained(transforms, self.learner.learn(data))

    def pick(self, index: int) -> Learner:
        return Chain(self.steps, self.learner.pick(index))  # type: ignore[attr-defined]
