"""Whole jobs in a workspace. Each command is one function here."""
