"""Speech recognition: the engines, and what takes over when one fails."""
