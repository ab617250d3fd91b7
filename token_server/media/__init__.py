"""What rooms play: the music folder, radio, podcasts, and each room's queue."""
