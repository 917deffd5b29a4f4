"""From notebooks to the calibration report, and the frame that every page shares."""
