"""A report's figures, before any is put into words."""
