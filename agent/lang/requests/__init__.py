"""The slots of each skill's requests, which every language fills."""
