"""What a run is asked to do: its options, and the scenarios that they select."""
