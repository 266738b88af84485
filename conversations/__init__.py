"""Records, scenario files, call syntaxes, variants and importers."""
