"""age encryption. Anyone may seal; only the final check imports `opening`."""
