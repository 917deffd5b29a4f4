"""Layers 2 and 3: shared passages, found with no model, and similar works."""
