"""The columns of a Table: their roles, the spectral axis, and joins."""
