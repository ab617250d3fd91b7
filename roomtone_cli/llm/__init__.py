"""Gets a language model running, and keeps it so."""
