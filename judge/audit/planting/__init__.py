"""Perfect plays, and the faults and harmless edits that are planted in them."""
