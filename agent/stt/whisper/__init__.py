"""Whisper on this box."""
