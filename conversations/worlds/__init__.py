"""What answers a scenario's calls, the state that they leave, and the reference play."""
