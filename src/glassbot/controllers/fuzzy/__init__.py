"""Fuzzy rules on a messy chromosome, from the RoboCup chapter."""
