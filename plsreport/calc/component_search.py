"""The search for the number of components."""

from plsreport.calc.arrays import Rows
from plsreport.calc.learning.learners import Chain, Step
from plsreport.calc.learning.pls import PLS, ComponentCounts, EachCount
from plsreport.calc.learning.search import ErrorRule, Search
from plsreport.calc.learning.splitting import GivenFolds
from plsreport.calc.statistics.textbook import TextbookRule


def component_counts(steps: tuple[Step, ...], largest: PLS) -> Chain[EachCount]:
    return Chain(steps, ComponentCounts(largest))


def component_search(steps: tuple[Step, ...], largest: PLS, folds: list[Rows], select: str) -> Search:
    """A rule may prefer no component at all; the model still gets one."""
    rule = TextbookRule(steps, largest.scale, largest.count) if select == "q2" else ErrorRule(select)
    return Search(component_counts(steps, largest), GivenFolds(folds), rule, fewest=1)
