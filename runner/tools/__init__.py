"""What answers the target's calls."""
