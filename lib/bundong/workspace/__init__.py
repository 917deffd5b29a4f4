"""Where things are in a workspace, and the studies that its files make."""
