"""Makes the parts of one room's agent, and joins them up."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property

from agent.dialog.answerer import Answerer
from agent.dialog.backend import Backend
from agent.dialog.conversation import Conversation
from agent.dialog.ringer import Ringer
from agent.dialog.room_state import RoomActions, RoomState
from agent.dialog.room_tts import RoomTTS
from agent.dialog.session import RoomLLM, RoomSTT, Session
from agent.dialog.transcript import Transcript
from agent.dialog.turn import ActiveTurn
from agent.dialog.turn_queue import TurnQueue
from agent.link.kept import Kept
from agent.link.sockets import RoomLink
from agent.llm.client import LlmClient
from agent.meaning.addressee import Addressee
from agent.meaning.encoder import Encoder
from agent.plugins.hooks import Hooks
from agent.plugins.loading import Plugins
from agent.skills.household import Api
from agent.skills.registry import router_for
from agent.skills.room_skills import RoomSkills
from agent.skills.router import Router
from agent.stt.engines import SttEngines
from agent.tools.mcp_servers import McpServers
from agent.tools.picking import ToolPicker
from agent.tools.tool import Tool, TurnContext
from agent.tools.toolbox import Toolbox
from agent.transport.room import Transport
from agent.tts.voices import Voices
from agent.turns.addressing.attention import Attention
from agent.turns.addressing.bids import Bids
from agent.turns.floor import Floor
from roomtone import link
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings


@dataclass(frozen=True)
class Shared:
    """What all of a worker's jobs have in common."""

    settings: Settings
    livekit_secret: str
    model: ModelChoice
    stt_engines: SttEngines
    voices: Voices
    plugins: Plugins
    mcp: McpServers
    encoder: Encoder
    queues: list[TurnQueue] = field(default_factory=list)  # one for each job

    @cached_property
    def router(self) -> Router:
        return router_for(self.encoder, self.plugins.skills, self.owners_tools, self.settings.secrets)

    @cached_property
    def picker(self) -> ToolPicker:
        return ToolPicker(self.router.classifier)

    @cached_property
    def addressee(self) -> Addressee:
        return Addressee(self.encoder)

    def owners_tools(self) -> tuple[Tool, ...]:
        return (*self.plugins.tools, *self.mcp.tools)

    def could_serve(self, context: TurnContext) -> bool:
        tools = () if context.is_guest else self.owners_tools()
        return bool(
            tools and (context.settings.language != "en" or self.picker.pick(context.request, tools).tools)
        )


class Parts:
    def __init__(self, shared: Shared, transport: Transport, closing: AsyncExitStack) -> None:
        box, secret = shared.settings, shared.livekit_secret
        self.transport = transport
        self.room = room = RoomState(transport.name, box.templates)
        self.link = RoomLink(
            box.server_url, secret, room.name, transport.identity, lambda: self.toolbox.is_working
        )
        self.kept = kept = Kept(self.link.send)
        room_stt = RoomSTT(lambda: shared.stt_engines.stt_stream(room.settings(), local_only=False))
        hooks = Hooks(shared.plugins, room_stt.stt_stream)
        self.playout, self.captions, self.signals = transport.open_outputs(room.settings, hooks.played)
        camera = transport.open_camera(lambda cause: self.conversation.refuse_picture(cause))
        self.music = music = transport.open_music(box.server_url, self.link.send)
        self.ringer = Ringer(self.signals, lambda: self.link.send(link.Silence()), lambda: music.is_sounding)
        self.attention = Attention(box.wake_word, room.settings, self.signals, room.is_everyday)
        self.bids = Bids(self.link.send)
        self.transcript = Transcript(
            self.link.record,
            self.captions,
            camera,
            self.attention.on_accepted,
            room.is_guest,
            keeps_ignored_words=box.keep_ignored_words,
        )

        llm_client, api = LlmClient(shared.model), Api(box.server_url, secret, transport.identity)
        skills = RoomSkills(
            shared.router,
            api,
            RoomActions(self.transcript, self.ringer, self.attention),
            kept,
            shared.could_serve,
        )
        self.toolbox: Toolbox = Toolbox(
            box,
            llm_client,
            lambda: (*skills.tools, *hooks.tools, *shared.mcp.tools),
            lambda text: self.conversation.announce(text),
            kept,
            picker=shared.picker,
        )
        backend = Backend(box, llm_client, self.toolbox, hooks)
        self.answerer: Answerer = Answerer(
            room,
            box,
            backend,
            self.toolbox,
            skills,
            hooks,
            camera,
            self.transcript,
            kept,
            self.link.begin,
            shared.addressee.is_assistant,
        )
        active = ActiveTurn()
        room_tts = RoomTTS(active, shared.voices, room.settings, transport.has_listener, hooks)
        self.session = Session(room_stt, RoomLLM(active, self.answerer), room_tts, self.playout)
        self.conversation: Conversation = Conversation(
            self.session,
            self.answerer,
            self.playout,
            self.captions,
            camera,
            self.transcript,
            self.ringer,
            is_floor_free=lambda: self.floor.is_free,
            on_idle=self.attention.on_reply_over,
        )
        self.floor: Floor = Floor(self.conversation, self.attention, self.bids)

        for part in (llm_client, api, camera, self.playout.source, hooks, self.toolbox, backend):
            closing.push_async_callback(part.aclose)
        closing.callback(self.answerer.rest)
        shared.queues.append(self.conversation.queue)
        closing.callback(shared.queues.remove, self.conversation.queue)

    def needs_quiet(self) -> bool:
        return self.conversation.needs_quiet or self.floor.is_called
