"""Numbers and signs as a voice must be given them, in any language."""

from agent.lang import other_languages
from agent.lang.codes import with_digits_apart
from agent.lang.english import spoken_forms


def spelt_out(text: str, language: str) -> str:
    text = with_digits_apart(text)
    return spoken_forms.spelt_out(text) if language == "en" else other_languages.spelt_out(text, language)
