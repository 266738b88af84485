"""Suite files: their format, their loader, their tools and the bundled ones."""
