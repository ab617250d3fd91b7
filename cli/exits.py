"""How a failure ends a command."""

import sys

from roomtone.errors import SettingsError, SetupError

FAULT = 1
WRONG_CALL = 2


def report(error: SetupError) -> int:
    """Prints the error and returns its exit code."""
    print(f"roomtone: {error}", file=sys.stderr, flush=True)
    return WRONG_CALL if isinstance(error, SettingsError) else FAULT
