"""Measuring the judge itself, with changed copies of what it has scored."""
