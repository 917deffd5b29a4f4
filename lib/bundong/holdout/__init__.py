"""Sealing a part of the golden set, and the one look at it."""
