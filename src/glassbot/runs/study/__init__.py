"""Studies: many variants of an experiment, each on the same seeds."""
