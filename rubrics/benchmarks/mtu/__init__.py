"""MTU-Bench."""
