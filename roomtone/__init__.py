"""The vocabulary that every process shares."""
