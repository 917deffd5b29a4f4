"""Layer 1: from a writer's file to a typed script."""
