"""What the judge is shown and asked."""
