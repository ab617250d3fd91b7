"""What the room is told when something other than the model has gone wrong."""

_NOTICES = {
    "en": {
        "cannot_hear": "Sorry, my speech recognition isn't working. You can still type to me.",
        "stalled": "Sorry, something went wrong on my side. Please ask again.",
        "was_away": "Sorry, I was away for a moment. Please ask again.",
        "was_away_after": "Sorry, I was away for a moment. The last I heard was “{request}” {report}",
        "busy": "Too many requests are waiting. Please ask again in a moment.",
        "bad_image": "Sorry, I couldn't open that picture.",
        "too_long": "Sorry, that message is too long for me.",
        "not_for_guests": "Sorry, I can only talk and set timers for you here.",
        "may_have_run": "I was cut off while running {}, so I don't know whether it worked.",
    },
    "de": {
        "any": "Entschuldigung, das hat nicht geklappt. Den Grund zeigt die Seite.",
        "was_away_after": "Entschuldigung, ich war kurz weg. Zuletzt hörte ich „{request}“ Das ist erledigt.",
        "not_for_guests": "Hier kann ich für dich leider nur reden und Timer stellen.",
        "may_have_run": "Ich wurde bei {} unterbrochen und weiß nicht, ob es geklappt hat.",
    },
    "es": {
        "any": "Lo siento, no ha funcionado. La página muestra el motivo.",
        "was_away_after": "Perdona, me ausenté un momento. Lo último que oí fue «{request}» Eso está hecho.",
        "not_for_guests": "Lo siento, aquí solo puedo hablar contigo y poner temporizadores.",
        "may_have_run": "Me han interrumpido durante {} y no sé si ha funcionado.",
    },
    "fr": {
        "any": "Désolé, cela n'a pas fonctionné. La page en indique la raison.",
        "was_away_after": "Désolé, j'étais absent. J'ai entendu en dernier « {request} » C'est fait.",
        "not_for_guests": "Désolé, ici je peux seulement discuter et lancer des minuteurs.",
        "may_have_run": "J'ai été interrompu pendant {}, et je ne sais pas si cela a marché.",
    },
}


def notice(code: str, language: str) -> str:
    translated = _NOTICES.get(language, {})
    return translated.get(code) or translated.get("any") or _NOTICES["en"][code]
