"""Speech-to-speech services. They are given finished turns, and their sound goes out like any other."""
