"""The golden set: scripts with people's ratings."""
