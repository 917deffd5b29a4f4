"""The raters' work: what they are sent, and what they send back."""
