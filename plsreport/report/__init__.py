"""Sheets and templates in, reports out."""
