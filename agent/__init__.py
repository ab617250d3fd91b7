"""The worker: it hears, thinks and speaks in the rooms that it is dispatched to."""
