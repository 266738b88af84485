"""Readers of logs and benchmarks made elsewhere, one module for each format."""
