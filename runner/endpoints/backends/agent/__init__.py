"""The user's whole agent, in a process of its own, which can be stopped whatever it does."""
