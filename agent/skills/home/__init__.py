"""The devices of Home Assistant."""
