"""Formulas about readings, and whether any reading makes one true."""
