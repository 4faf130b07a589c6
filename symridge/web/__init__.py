"""The live page: a server on this machine, and the three views that it answers."""
