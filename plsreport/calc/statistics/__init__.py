"""Measures of a fitted model and of its errors."""
