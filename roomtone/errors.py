"""Failures that a person can act on. Their messages name the cause and the remedy."""


class SetupError(Exception):
    """Something that roomtone needs is missing or broken. Commands print it and exit with 1."""


class SettingsError(SetupError):
    """A setting or an argument is wrong. Commands print it and exit with 2."""
