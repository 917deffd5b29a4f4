"""A rubric applied to any model's answers."""
