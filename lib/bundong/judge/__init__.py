"""The judges. Each ends in the rows of a run file."""
