"""Real people's requests, put to a box with nothing connected."""
