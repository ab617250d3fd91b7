"""Keeps a reply that runs into the token cap from ending in the middle of a sentence."""

import re

# Half of what the cap allows. By then the voice is far behind the model, so holding words back delays none.
_STREAMED_BYTES = 600
_WHOLE_SENTENCES = re.compile(r".*(?:(?<!\d)[.!?…][\"'”’)]*(?=\s|$)|[.!?](?=\s)|[。！？\n])", re.S)


class Ending:
    """Passes the start of a reply on as it comes, and the rest in whole sentences."""

    def __init__(self) -> None:
        self._passed = ""
        self._held = ""

    def feed(self, text: str) -> str:
        self._held += text
        whole = _WHOLE_SENTENCES.match(self._held)
        if len(self._passed.encode()) < _STREAMED_BYTES or not (whole or self._is_between_sentences()):
            return self._pass(len(self._held))
        return self._pass(whole.end() if whole else 0)

    def flush(self) -> str:
        return self._pass(len(self._held))

    def cut_short(self, closing: str) -> str:
        """What to say in place of the sentence that was not finished."""
        return f"{'' if self._is_between_sentences() else '…'} {closing}"

    def _is_between_sentences(self) -> bool:
        whole = _WHOLE_SENTENCES.match(f"{self._passed} ")
        return bool(whole and not self._passed[whole.end() :].strip())

    def _pass(self, length: int) -> str:
        text, self._held = self._held[:length], self._held[length:]
        self._passed += text
        return text
