"""Public benchmarks. Each folder has the reader and the scorer of one."""
