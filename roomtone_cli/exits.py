"""How a failure ends a command."""

from roomtone.advice import fitted
from roomtone.errors import SettingsError, SetupError
from roomtone.logs import complain

FAULT = 1
WRONG_CALL = 2


def report(error: SetupError) -> int:
    """Prints the error and returns its exit code."""
    complain(fitted(str(error)))
    # The token server's refusals carry its status, and these two mean that the arguments were wrong.
    is_wrong_call = isinstance(error, SettingsError) or getattr(error, "status", None) in (400, 413)
    return WRONG_CALL if is_wrong_call else FAULT
