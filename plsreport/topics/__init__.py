"""Results in, sheets out: one module for each subject."""
