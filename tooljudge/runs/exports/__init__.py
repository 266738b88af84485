"""A run in an export file: what a line holds of it, and how it is put back into a store."""
