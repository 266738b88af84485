"""What a scenario expects, and whether calls match it."""
