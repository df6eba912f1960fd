"""Languages, messages and number formats."""
