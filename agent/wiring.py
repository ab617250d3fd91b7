"""Makes the parts of one room's agent, and joins them up."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from livekit import rtc

from agent.answerer import Answerer
from agent.attention.attention import Attention
from agent.attention.bids import Bids
from agent.backend import Backend
from agent.captions import Captions
from agent.conversation import Conversation
from agent.hearing.ears import Ears
from agent.hearing.floor import Floor
from agent.hearing.microphones import is_person
from agent.household import Api
from agent.kept import Kept
from agent.links import RoomLink
from agent.minutes import Minutes
from agent.narration import Narration
from agent.playout import Playout
from agent.plugins import Hooks, Plugins
from agent.ringer import Ringer
from agent.seeing import Eyes
from agent.session import new_session
from agent.signals import Signals
from agent.speaking import Voices
from agent.thinking import Prompt, Thinker
from agent.tools.everyday import Everyday, match
from agent.tools.everyday.tools import tools_for
from agent.tools.mcp_servers import McpServers
from agent.tools.tool import TurnContext
from agent.tools.toolbox import Toolbox
from agent.turn import Line, Turn
from agent.waiting import Waiting
from roomtone import link
from roomtone.events import Replied
from roomtone.model_choice import ModelChoice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings


@dataclass(frozen=True)
class Shared:
    """What all of a worker's jobs have in common."""

    settings: Settings
    livekit_secret: str
    model: ModelChoice
    ears: Ears
    voices: Voices
    plugins: Plugins
    mcp: McpServers
    queues: list[Waiting] = field(default_factory=list)  # one for each job


def with_usual_tools(shared: Shared, thinker: Thinker, prompt: Prompt) -> Prompt:
    """As every room's prompts begin, for the model to read before there is a room."""

    async def never_run(*_: object) -> str:
        return ""

    tools = (*tools_for(never_run), *shared.plugins.tools, *shared.mcp.tools)
    return Toolbox(shared.settings, thinker, lambda: tools, lambda _: None).offer(prompt)


class Parts:
    def __init__(self, shared: Shared, room: rtc.Room, closing: AsyncExitStack) -> None:
        box, secret = shared.settings, shared.livekit_secret
        self._room = room
        self._uses_templates = box.templates
        self.link = RoomLink(
            box.server_url,
            secret,
            room.name,
            room.local_participant.identity,
            lambda: self.toolbox.is_working,
        )
        self.captions = Captions(room)
        self.playout = Playout(self._on_played, lambda: self.room_settings().volume)
        self.signals = Signals(room, self.playout)
        self.ringer = Ringer(self.signals, lambda: self.link.send(link.Silence()))
        self.kept = kept = Kept(self.link.send)
        eyes = Eyes(room, self.refuse_picture)
        self.minutes = Minutes(
            self.link.record,
            self.captions,
            eyes,
            self._on_accepted,
            self._is_guest,
            keeps_ignored_words=box.keep_ignored_words,
        )
        self.attention: Attention = Attention(
            box.wake_word, self.room_settings, self.signals, self._is_everyday
        )
        self.bids = Bids(self.link.send)

        thinker, api = Thinker(shared.model), Api(box.server_url, secret, room.local_participant.identity)
        everyday = Everyday(api, self, kept)
        self._hooks = hooks = Hooks(
            shared.plugins, lambda: shared.ears.dictation(self.room_settings(), local_only=False)
        )
        self.toolbox = Toolbox(
            box, thinker, lambda: (*everyday.tools, *hooks.tools, *shared.mcp.tools), self._announce, kept
        )
        backend = Backend(box, thinker, self.toolbox, hooks)
        self.answerer: Answerer = Answerer(
            room.name, box, backend, self.toolbox, everyday, hooks, eyes, self.minutes, kept, self.link.begin
        )
        self.session = new_session(thinker.llm, self.playout)
        self.conversation: Conversation = Conversation(
            self.session,
            self.answerer,
            Narration(shared.voices, self.room_settings, self.has_listener, hooks),
            self.playout,
            self.captions,
            eyes,
            self.minutes,
            self.ringer,
            is_floor_free=lambda: self.floor.is_free,
            on_idle=self.attention.on_reply_over,
        )
        self.floor: Floor = Floor(self.conversation, self.attention, self.bids)

        for part in (thinker, api, eyes, self.playout.source, hooks, self.toolbox, backend):
            closing.push_async_callback(part.aclose)
        closing.callback(self.answerer.rest)
        shared.queues.append(self.conversation.waiting)
        closing.callback(shared.queues.remove, self.conversation.waiting)

    def last_reply_to(self, context: TurnContext) -> Replied | None:
        return self.minutes.history_for(context.asker).last_reply(apart_from=context.turn_id)

    def is_here(self, caller_id: str | None) -> bool:
        return caller_id in map(link.caller_behind, self._room.remote_participants)

    def stop(self) -> None:
        self.ringer.stop()
        self.attention.close(quietly=True)

    def room_settings(self) -> RoomSettings:
        return self.answerer.settings

    def has_listener(self) -> bool:
        return any(is_person(participant) for participant in self._room.remote_participants.values())

    def is_quiet(self) -> bool:
        return not self.conversation.is_replying and self.floor.is_free

    def refuse_picture(self, cause: str, turn: Turn | None = None) -> None:
        self.conversation.give_notice("bad_image", cause, "Send a smaller JPEG, PNG or WebP picture.", turn)

    def _is_guest(self, asker: str) -> bool:
        """The token server decides what they may do. This keeps the room's talk out of their prompts."""
        return not asker or link.is_guest(asker) or self.room_settings().limited

    def _announce(self, text: str) -> None:
        self.conversation.take(Turn(text, kind="announcement"))

    def _is_everyday(self, text: str) -> bool:
        found = match(text, self.room_settings().language) if self._uses_templates else None
        return found is not None and found.is_plain

    def _on_accepted(self, turn: Turn) -> None:
        """Attention has seen the other kinds of request itself."""
        if turn.is_overheard or turn.source == "typed":
            self.attention.on_request(turn.utterance)

    def _on_played(self, line: Line, pcm: bytes) -> None:
        self.captions.show_progress(line)
        if self._hooks.has_outputs and (context := line.reply.context):
            text = line.clause.written if line.played == len(pcm) else ""
            self._hooks.played(context, text, pcm if self.has_listener() else b"")
