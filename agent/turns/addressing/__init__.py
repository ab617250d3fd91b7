"""Decides whether speech was meant for the assistant."""
