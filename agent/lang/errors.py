"""An error that is worded for a person."""


class ToolError(Exception):
    """Its text says, fit to be spoken, why nothing was done."""
