"""Plans a run, schedules its requests, and finishes what is missing."""
