"""What lasts: devices, rooms, the journal, timers, lists and memories, in one SQLite file."""
