"""The bots' opponents, one sort to a module."""
