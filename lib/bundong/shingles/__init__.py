"""Shared passages between scripts, and the index that finds them."""
