"""Music, radio, podcasts and sounds to sleep to. The token server finds them and keeps the queue."""

import re
from dataclasses import replace
from typing import Any

from agent.lang.english.requests import media as words
from agent.lang.errors import ToolError
from agent.lang.likeness import covers
from agent.lang.readings import certain_reading
from agent.lang.request import Exchange, Outcome, Request
from agent.lang.requests.control import ControlRequest
from agent.lang.requests.media import MediaRequest
from agent.lang.requests.timers import TimerRequest
from agent.lang.requests.unavailable import UnavailableRequest
from agent.skills.household import Household, Refused
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext
from roomtone.media import Item, Played

# After these the music speaks for itself.
_SILENT = ("pause", "resume", "stop", "next", "back", "again", "louder", "softer", "volume")
_SAID = {
    "shuffle": "Shuffling.",
    "in_order": "Playing in order.",
    "repeat": "Repeat is on.",
    "no_repeat": "Repeat is off.",
}
_NONE_SAVED = {
    "news": "No news programme is saved. Add one in the page's settings, under Music.",
    "radio": "No station is saved. Add one in the page's settings, under Music.",
    "podcast": "No podcast is saved. Add one in the page's settings, under Music.",
}
_TAKES_IT_BACK = re.compile(r"(?i)\b(never ?mind|forget|cancel|scratch|nothing)\b")
_OF_THE_VOICE = re.compile(r"(?i)\b(speak|talk|say|voice|you)\w*")


class MediaSkill(Skill[MediaRequest]):
    name, request_type, connection = "media", MediaRequest, "media"
    ability, least_chance = "play music, radio and podcasts", 0.5

    async def claim(self, found: Request | None, context: TurnContext) -> Request | None:
        """Sounds to sleep to need no connection, and whatever plays takes "stop" and "louder"."""
        said = context.request
        if isinstance(found, ControlRequest):
            return _as_its_own(found, context) if context.playing else None
        is_missing = isinstance(found, UnavailableRequest) and found.action == "home"
        if is_missing and self.is_connected(context) and words.puts_on_no_device(said):
            return words.media_request(said, "media.play")
        if context.settings.language != "en" or (
            found and found.is_plain and "sleep timer" not in said.lower()
        ):
            return _waking(context)
        own = (context.playing and words.plain_control(said)) or words.sound_request(said)
        if own or found or not words.is_order_to_play(said):
            return own or _waking(context)
        return (
            words.media_request(said, "media.play")
            if self.is_connected(context)
            else UnavailableRequest("media")
        )

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> MediaRequest | None:
        return words.media_request(context.request, intent)

    async def perform(
        self, request: MediaRequest, household: Household, context: TurnContext
    ) -> Outcome[MediaRequest]:
        if request.action == "like":
            raise ToolError("I can't keep favourites or change playlists. I play those in the music folder.")
        if request.action == "what":
            return Outcome(
                f"This is {_named(context.playing.item)}." if context.playing else "Nothing is playing."
            )
        if request.action == "sleep" and request.value is None:
            raise ToolError("Say how long, as in: stop the music in twenty minutes.")
        if not context.playing and request.action in ("resume", "shuffle") and not request.names:
            request = MediaRequest("play")
        body = {name: getattr(request, name) for name in ("action", "names", "kind", "shuffle", "value")}
        try:
            played = Played(
                **await household.call("POST", "rooms", context.room, "media", body=body, is_change=False)
            )
        except Refused as refusal:
            if refusal.code != "no_such_music":
                raise
            missing = (
                f"I can't find {request.names[-1]}." if request.names else _NONE_SAVED.get(request.kind or "")
            )
            raise ToolError(missing or "There's no music in the folder.") from None
        return Outcome(_told(request, played, context))


def _as_its_own(found: ControlRequest, context: TurnContext) -> MediaRequest | None:
    if found.action == "stop":
        is_for_music = not (context.delivery.is_over_other_sound or _TAKES_IT_BACK.search(context.request))
        return MediaRequest("stop") if is_for_music else None
    is_about_music = (
        context.playing
        and not context.playing.paused
        and not _OF_THE_VOICE.search(re.sub(r"(?i)\w+ you\b", "", context.request))
    )
    if found.action in ("louder", "softer") and is_about_music:
        return MediaRequest(found.action)
    return MediaRequest("volume", value=found.level) if found.level is not None and is_about_music else None


def _waking(context: TurnContext) -> TimerRequest | None:
    if not (context.setup.stations and (parts := words.waking_station(context.request))):
        return None
    rest, said = parts
    stations = [one for one in context.setup.stations if said.lower() == "radio" or covers(one, said)]
    alarm = certain_reading(rest, "en") if stations else None
    return (
        replace(alarm, station=stations[0])
        if isinstance(alarm, TimerRequest) and alarm.action == "set_alarm"
        else None
    )


def _named(item: Item) -> str:
    if not item.artist:
        return item.title
    joined = {"radio": f"{item.artist}, on {item.title}", "podcast": f"{item.title}, from {item.artist}"}
    return joined.get(item.kind, f"{item.title} by {item.artist}")


def _told(request: MediaRequest, played: Played, context: TurnContext) -> str:
    length = context.wording.length(int(request.value or 0)) if request.value else ""
    if request.action == "sleep":
        return f"It will stop in {length}." if length else "It will play on."
    if request.action != "play" or not played.playing:
        return "" if request.action in _SILENT else _SAID[request.action]
    forms = {
        "music": "your music",
        "album": "the album {}",
        "playlist": "the playlist {}",
        "artist": "{}",
        "genre": "{}",
    }
    what = (
        forms[played.found_kind].format(played.found)
        if played.found_kind in forms
        else _named(played.playing.item)
    )
    return f"Playing {what}{f' for {length}' if length else ''}."
