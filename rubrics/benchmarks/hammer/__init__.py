"""The Hammer paper's test sets."""
