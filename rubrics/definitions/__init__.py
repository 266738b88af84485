"""What a rubric is, the eight bundled ones, and the loader of more."""
