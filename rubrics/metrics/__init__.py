"""Rule-based measures, and the scorers of the public benchmarks."""
