"""HammerBench."""
