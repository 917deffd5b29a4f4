"""Running a judge on the dev set, and measuring it against the raters."""
