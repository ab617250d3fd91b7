"""How long each skill and each command takes."""
