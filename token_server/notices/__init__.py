"""Reaching people who are not in a room."""
