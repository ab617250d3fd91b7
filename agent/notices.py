"""What the room is told when something other than the model has gone wrong."""

_NOTICES = {
    "en": {
        "cannot_hear": "Sorry, my speech recognition isn't working. You can still type to me.",
        "stalled": "Sorry, something went wrong on my side. Please ask again.",
        "was_away": "Sorry, I was away for a moment. Please ask again.",
        "busy": "Too many requests are waiting. Please ask again in a moment.",
        "bad_image": "Sorry, I couldn't open that picture.",
        "too_long": "Sorry, that message is too long for me.",
    },
    "de": {"any": "Entschuldigung, das hat nicht geklappt. Den Grund zeigt die Seite."},
    "es": {"any": "Lo siento, no ha funcionado. La página muestra el motivo."},
    "fr": {"any": "Désolé, cela n'a pas fonctionné. La page en indique la raison."},
}


def notice(code: str, language: str) -> str:
    translated = _NOTICES.get(language, {})
    return translated.get("any") or _NOTICES["en"][code]
