"""Cells in, a Table with a header out."""
