"""What a judge must answer, and the checks on its answer."""
