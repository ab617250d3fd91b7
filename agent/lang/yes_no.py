"""Reads a yes or a no."""

import re
import unicodedata

_YES = (
    "yes|yeah|yep|yup|sure|ok|okay|alright|all right|of course|absolutely|certainly|definitely|go ahead"
    "|go for it|do it|do that|do|proceed|i confirm|confirm|confirmed|thats right|thats fine"
    "|you may|you can|ja|jawohl|klar|naturlich|gerne?|mach das|mach es|in ordnung|oui|ouais|daccord|bien sur"
    "|vas y|allez y|fais le|si|claro|vale|de acuerdo|adelante|hazlo|sim|certo|va bene|tak|да|是的?|好的?"
)
_NO = (
    "no|nope|nah|dont|do not|dont do (?:it|that)|do not do (?:it|that)|not now|no way|never mind|nevermind"
    "|cancel(?: it| that)?|stop|wait|forget it|leave it|nein|lieber nicht|abbrechen|non|annule[rz]?|cancela"
    "|mejor no|nao|nee|nej|nie|нет|不要?"
)
_COURTESY = "please|thanks|thank you|oh|um|uh|well|bitte|danke|merci|sil (?:te|vous) plait|por favor|gracias"
_MAX_ANSWER_CHARS = 60


def answer_in(text: str, assistant: str = "") -> bool | None:
    """True only if all of the words say yes: "yes, but not that one" is no answer at all."""
    if len(words := _plain(text)) > _MAX_ANSWER_CHARS:
        return None
    rest = re.sub(rf"\b(?:{_COURTESY}|{re.escape(_plain(assistant))})\b", "", words)
    rest = " ".join(rest.split()) + " "
    if re.fullmatch(rf"(?:(?:{_NO}) )+", rest):
        return False
    return True if re.fullmatch(rf"(?:(?:{_YES}) )+", rest) else None


def _plain(text: str) -> str:
    letters = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))
    return " ".join(re.findall(r"\w+", letters))
