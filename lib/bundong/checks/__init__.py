"""Signals that do not come from the judge."""
