"""Reads lengths of time, times of day, days and repeats, anywhere in a sentence. Start at `reader`."""
