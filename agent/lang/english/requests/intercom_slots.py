"""The room and the message in an announcement."""

import re
from dataclasses import replace

from agent.lang.english.requests.catch import Catch
from agent.lang.english.requests.free_text import (
    Refused,
    message,
    plain_name,
    without_determiners,
)
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import joined
from agent.lang.requests.intercom import IntercomRequest

MAX_ROOM_WORDS = 3

_NAMES_A_PLACE = re.compile(r"(in|on|at|to the) |things? ")


def announcements(found: IntercomRequest, catch: Catch) -> list[IntercomRequest]:
    """Several, where only the household's rooms can tell where a name ends."""
    if found.all:
        words = catch.free["message"]
        if catch.fixed[0].text in ("call", "ask"):  # "Call everyone to dinner."
            summons = "come to " * (catch.fixed[0].text == "call")
            return [replace(found, text=summons + message(words, catch.said))]
        if _NAMES_A_PLACE.match(joined(words)) or (
            catch.fixed[-1].text == "intercom" and words[0].text == "the" and len(catch.fixed) == 1
        ):
            raise Refused
        return [replace(found, text=message(words, catch.said))]
    if "room" in catch.free:
        splits = [(without_determiners(catch.free["room"]), catch.free["message"])]
    else:
        words = without_determiners(catch.free["room_and_message"], keep=("me", "us"))
        splits = [(words[:end], words[end:]) for end in range(MAX_ROOM_WORDS, 0, -1) if words[end:]]
    readings = []
    for room, words in splits:
        try:
            name, text = plain_name(room, catch.said).lower(), message(words, catch.said)
        except Refused:
            continue
        is_common = joined(room).replace("'", "") in the("common_rooms")
        if words[0].text in the("people_of_rooms") and not words[0].opens_clause:
            continue
        if catch.fixed[0].text == "call" and words[0].text != "and":
            continue  # "Call the office tomorrow" wants a telephone.
        readings.append(replace(found, room=name, text=text, needs=None if is_common else "room"))
    return readings
