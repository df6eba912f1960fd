"""Cells in, a Table with a header out. Finding the header needs to know ids, so they are told apart here."""
