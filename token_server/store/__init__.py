"""What lasts: devices, rooms and the journal, in one SQLite file."""
