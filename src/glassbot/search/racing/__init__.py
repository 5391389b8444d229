"""The search behind the default recipes: explore widely, refine by racing, tune the numbers."""
