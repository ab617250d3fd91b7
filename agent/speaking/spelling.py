"""Numbers and signs as a voice must be given them, in any language."""

from agent.speaking import english, other_languages
from agent.speaking.codes import with_digits_apart


def spelt_out(text: str, language: str) -> str:
    text = with_digits_apart(text)
    return english.spelt_out(text) if language == "en" else other_languages.spelt_out(text, language)
