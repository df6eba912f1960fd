"""Checking a saved bundle, layer by layer."""
