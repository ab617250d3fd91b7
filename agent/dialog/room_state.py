"""A room's settings as they stand, what follows from them, and what its skills may do to the room."""

from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from agent.dialog.ringer import Ringer
from agent.dialog.transcript import Transcript
from agent.lang.readings import certain_reading
from agent.tools.tool import TurnContext
from agent.turns.addressing.attention import Attention
from roomtone.events import Replied
from roomtone.household import Setup
from roomtone.identity import is_guest
from roomtone.media import Playing
from roomtone.rooms import RoomSettings


@dataclass
class RoomState:
    name: str
    uses_templates: bool
    _settings: RoomSettings = field(default_factory=RoomSettings)
    setup: Setup = field(default_factory=Setup)
    playing: Playing | None = None

    def update(self, settings: RoomSettings) -> None:
        self._settings = settings

    def settings(self) -> RoomSettings:
        return self._settings

    def local_time(self) -> datetime:
        return datetime.now(ZoneInfo(self.setup.time_zone) if self.setup.time_zone else get_localzone())

    def is_guest(self, asker: str) -> bool:
        """The token server decides what they may do. This keeps the room's talk out of their prompts."""
        return not asker or is_guest(asker) or self._settings.limited

    def is_everyday(self, text: str) -> bool:
        found = certain_reading(text, self._settings.language) if self.uses_templates else None
        return found is not None and found.is_plain


@dataclass(frozen=True)
class RoomActions:
    transcript: Transcript
    ringer: Ringer
    attention: Attention

    def last_reply_to(self, context: TurnContext) -> Replied | None:
        return self.transcript.history_for(context.asker).last_reply(apart_from=context.turn_id)

    def stop(self) -> None:
        self.ringer.stop()
        self.attention.close(quietly=True)
