"""Sets what was played beside what was expected. The checks, shares and measures read this."""
