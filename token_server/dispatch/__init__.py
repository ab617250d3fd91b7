"""Keeps exactly one live agent in each room that needs one, and none in the others."""
