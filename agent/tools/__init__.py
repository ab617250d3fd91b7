"""What the assistant can do besides talk."""
