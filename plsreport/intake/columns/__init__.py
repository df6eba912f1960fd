"""The columns of a Table: their roles, the ids, the spectral axis, and joins."""
