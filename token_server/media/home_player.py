"""Sends a room's music to one of Home Assistant's media players, which fetches it from the box."""

from collections.abc import Callable
from typing import Literal

from roomtone.media import MEDIA_PATH, MOST_VOLUME, Action
from token_server.home.mirror import Home
from token_server.home.socket import CommandFailed
from token_server.media.queue import Queue
from token_server.refusal import Refusal

# A player takes this long to start, and its clock and ours differ by less.
_SLACK_S = 8.0
_SERVICES = {
    **dict.fromkeys(("play", "next", "back", "again"), "play_media"),
    **dict.fromkeys(("volume", "louder", "softer"), "volume_set"),
    **dict.fromkeys(("pause", "stop"), "media_pause"),
    "resume": "media_play",
}


class HomePlayer:
    def __init__(self, home: Home, box_url: Callable[[], str]) -> None:
        """`box_url` is plain HTTP, since no player trusts the box's CA."""
        self._home, self._box_url = home, box_url

    async def follow(self, queue: Queue, action: Action, volume: int) -> None:
        if not (queue.player and (service := _SERVICES.get(action))):
            return
        self._home.require()
        state = self._home.states.get(queue.player) if queue.player in self._home.exposed else None
        data: dict[str, dict[str, object]] = {
            "play_media": {
                "media_content_id": f"{self._box_url()}{MEDIA_PATH}/{queue.key}",
                "media_content_type": "music",
            },
            "volume_set": {"volume_level": volume / MOST_VOLUME},
        }
        refusal = Refusal(
            502, "player_failed", "That media player did not take it. Check it in Home Assistant."
        )
        if not state or state["state"] == "unavailable":
            raise refusal
        try:
            await self._home.command(
                "call_service",
                domain="media_player",
                service=service,
                service_data=data.get(service, {}),
                target={"entity_id": queue.player},
            )
        except CommandFailed:
            raise refusal from None

    def progress(self, queue: Queue, passed_s: float) -> Literal["playing", "ended"] | None:
        """None if somebody has stopped it there."""
        state = (self._home.states.get(queue.player or "") or {}).get("state")
        queue.position_s += passed_s * (state != "paused")
        if state in ("playing", "buffering", "paused") or queue.position_s < min(
            _SLACK_S, queue.source.item.seconds or _SLACK_S
        ):
            return "playing"
        return "ended" if queue.position_s > (queue.source.item.seconds or float("inf")) - _SLACK_S else None
