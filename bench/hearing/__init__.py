"""Real people through the real hearing, faster than real time."""
