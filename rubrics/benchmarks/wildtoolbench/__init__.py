"""WildToolBench."""
