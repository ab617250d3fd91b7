"""Text as it is compared: people and recognisers are careless with case and accents."""

import re
import unicodedata


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Only after Latin letters: й is not и.
    bare = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare)
