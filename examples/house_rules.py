"""Hooks: mend a misheard name, answer without the model, and say a word properly."""

import io
import re

import segno

from roomtone.plugins import DROP, Answer, Drop, Plugin, Turn

plugin = Plugin()


@plugin.after_recognition
def mend_words(turn: Turn, text: str) -> str | Drop:
    if "off the record" in text.lower():
        return DROP
    return re.sub(r"\bShivon\b", "Siobhan", text)


@plugin.before_model
def guest_network(turn: Turn, text: str) -> Answer | None:
    if not re.search(r"\bguest (network|wi-?fi)\b", text, re.IGNORECASE):
        return None
    picture = io.BytesIO()
    segno.make("WIFI:T:nopass;S:Guests;;").save(picture, kind="png", scale=8)
    turn.show("Guest network", image=picture.getvalue())
    return Answer("Scan the code on the screen.")


@plugin.before_voice
def pronounce(turn: Turn, text: str) -> str:
    return text.replace("Siobhan", "Shivawn")
