"""Breaks a running house on purpose, and counts who goes unanswered."""
