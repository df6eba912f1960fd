"""The named tables of an analysis, and the types that declare them."""
