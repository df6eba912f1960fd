"""A Study in, sheets out. Each module is one subject: its formulas, its sheets, and the function that fills them."""
