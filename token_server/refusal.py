"""The one way in which a request fails."""


class Refusal(Exception):
    """Becomes `{"error": {"code", "message"}}`. The message names the cause and the remedy.

    Where it is worded for a programmer, `plain` says the same to a person at the page.
    """

    def __init__(
        self, status: int, code: str, message: str, retry_after_s: float | None = None, *, plain: str = ""
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.plain = plain
        self.retry_after_s = retry_after_s
