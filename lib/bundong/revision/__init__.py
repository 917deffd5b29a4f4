"""Help with the next rubric version. Nothing here writes under `rubrics/`."""
