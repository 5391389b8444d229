"""Smaller controllers that decide the same, or that score about the same."""
