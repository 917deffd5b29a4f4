"""Earlier scripts, and what a new one shares with them."""
