"""How tools are offered to a target, and how its replies are read."""
