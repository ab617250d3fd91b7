"""The household's lists."""
