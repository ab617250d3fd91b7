"""Plays talk, noise and requests into real rooms, and counts what is answered."""
