"""Whether a calibration still holds, and the blind spot checks that tell."""
