"""English, which has the fullest rules."""
