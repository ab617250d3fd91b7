"""Home Assistant: one lasting connection, what it has, and what may be done to that."""
