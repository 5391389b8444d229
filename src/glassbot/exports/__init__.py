"""A controller in other forms: one module for each target."""
