"""Arrays in, numbers out: PLS regression, cross-validation, the permutation test and the bootstrap."""

from plsreport.calc.public import bootstrap, cross_validate, fit, permutation_test

__all__ = ["bootstrap", "cross_validate", "fit", "permutation_test"]
