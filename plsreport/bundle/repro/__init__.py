"""The script that reproduces an analysis without plsreport."""
