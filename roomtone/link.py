"""The messages between a worker and the token server: one JSON object in each WebSocket frame.

A worker holds `/worker/control` open for as long as it runs, and each of its jobs holds
`/worker/rooms/{room}?identity=...`. Both send `Authorization: Bearer <link_token>`.
A worker on another machine first reads `/worker/terms`, and signs with ROOMTONE_WORKER_KEY.
"""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue, TypeAdapter

from roomtone.changes import Change
from roomtone.events import Context, Event, Tool
from roomtone.forgetting import Forgotten
from roomtone.household import Setup, Timer
from roomtone.media import Playing
from roomtone.model_speed import Speed
from roomtone.rooms import RoomSettings

AGENT_NAME = "roomtone"
HEARTBEAT_S = 1.0
# Shorter, and a box that is busy with a long answer loses its agent; longer, and a hung worker
# leaves its rooms deaf for that long.
LEASE_S = 6.0
# How long a worker that is told to stop waits for its rooms to fall quiet. It outlasts most replies.
HAND_ON_S = 25.0
MAX_MESSAGE_BYTES = 8 * 1024 * 1024
# Where a joined worker finds the box's LiveKit and its language model.
LIVEKIT_PATH = "/worker/livekit"
MODEL_PATH = "/worker/model"


class Effects(BaseModel):
    """What an earlier agent did in a turn that it did not finish."""

    calls: list[Tool] = Field(default_factory=list)
    changes: list[Change] = Field(default_factory=list)


class Keep(BaseModel):
    """Short-lived state that must outlast the agent, such as an open question. It never reaches the disk."""

    kind: Literal["keep"] = "keep"
    name: str
    value: JsonValue = None  # None drops what was kept
    for_s: float = 0.0
    # For a call that waits for a yes: its last event, to be journaled if nobody has answered by then.
    unanswered: Tool | None = None
    answer_within_s: float = 0.0

    def after(self, seconds: float) -> "Keep":
        left = {"for_s": self.for_s - seconds, "answer_within_s": self.answer_within_s - seconds}
        return self.model_copy(update=left)


# From the token server to a job


class Bell(BaseModel):
    """The ringing that goes on after an announcement."""

    label: str
    for_s: float
    is_station: bool = False  # The bell then sounds only while the station does not.


class Welcome(BaseModel):
    """First on every connection: this job holds the room's lease."""

    kind: Literal["welcome"] = "welcome"
    settings: RoomSettings
    # The room's latest `heard`, `replied` and `context` events, oldest first.
    history: list[Event]
    setup: Setup = Setup()
    # People were in the room while it had no agent, and may have spoken to nobody.
    after_outage: bool = False
    effects: dict[str, Effects] = Field(default_factory=dict)  # by turn id
    kept: list[Keep] = Field(default_factory=list)
    forgotten: list[Forgotten] = Field(default_factory=list)
    ringing: Bell | None = None
    playing: Playing | None = None


class SettingsChanged(BaseModel):
    kind: Literal["settings"] = "settings"
    settings: RoomSettings


class SetupChanged(BaseModel):
    kind: Literal["setup"] = "setup"
    setup: Setup


class Forget(BaseModel):
    """The room's history was cleared."""

    kind: Literal["forget"] = "forget"


class Hide(BaseModel):
    """All that has been forgotten and could still be had back. It replaces the last of its kind."""

    kind: Literal["hide"] = "hide"
    forgotten: list[Forgotten]
    erased_turns: list[str] = Field(default_factory=list)


class Say(BaseModel):
    """Answered by `Done` once it has been spoken."""

    kind: Literal["say"] = "say"
    turn_id: str
    text: str


class Ask(BaseModel):
    """Answered by `Done`, after the turn's events."""

    kind: Literal["ask"] = "ask"
    turn_id: str
    text: str
    speaker: str
    asker: str = ""
    image: str | None = None  # a data URL
    answers: str | None = None  # the id of the call whose Yes or No was pressed
    waited_s: float = 0.0  # since it reached the token server
    effects: Effects | None = None  # when it is asked again
    read_at: datetime = Field(default_factory=lambda: datetime.now(UTC), exclude=True)

    @property
    def sent_at(self) -> datetime:
        """By the clock of the machine that reads this."""
        return self.read_at - timedelta(seconds=self.waited_s)


class Due(BaseModel):
    timer: Timer
    late_s: float = 0.0


class Ring(BaseModel):
    """Answered by `Done` as soon as it has been announced once. The ringing may go on."""

    kind: Literal["ring"] = "ring"
    turn_id: str
    due: list[Due]
    bell: Bell | None = None


class Silence(BaseModel):
    """In either direction: somebody has stopped the ringing."""

    kind: Literal["silence"] = "silence"


class Play(BaseModel):
    """What the room plays now."""

    kind: Literal["play"] = "play"
    playing: Playing | None


class AddContext(BaseModel):
    """It is in the journal already."""

    kind: Literal["context"] = "context"
    event: Context


class Award(BaseModel):
    """The answer to a `Bid`."""

    kind: Literal["award"] = "award"
    bid_id: str
    winner: str | None = None  # the room that heard it better, if there is one


class Stored(BaseModel):
    kind: Literal["stored"] = "stored"
    event_id: str


class Begun(BaseModel):
    """The answer to a `Begin`."""

    kind: Literal["begun"] = "begun"
    event_id: str
    allowed: bool


class Leave(BaseModel):
    """The job must end: it was dismissed, is not needed, or another holds the lease."""

    kind: Literal["leave"] = "leave"
    reason: str
    is_room_empty: bool = False


ToJob = Annotated[
    Welcome
    | SettingsChanged
    | SetupChanged
    | Forget
    | Hide
    | Say
    | Ask
    | Ring
    | Silence
    | Play
    | AddContext
    | Award
    | Stored
    | Begun
    | Leave,
    Field(discriminator="kind"),
]
TO_JOB: TypeAdapter[ToJob] = TypeAdapter(ToJob)


# From a job to the token server


class Heartbeat(BaseModel):
    kind: Literal["heartbeat"] = "heartbeat"
    working: bool = False  # on a background job


class Record(BaseModel):
    """Sent again on each new connection until `Stored` comes back."""

    kind: Literal["record"] = "record"
    event: Event


class Begin(BaseModel):
    """Leave to run a tool. It is journaled first, so that a successor never runs it again."""

    kind: Literal["begin"] = "begin"
    event: Tool
    asker: str


class Done(BaseModel):
    kind: Literal["done"] = "done"
    turn_id: str
    reply: str = ""
    skill: str | None = None
    heard: bool = False  # whether it was played to anybody


class Hearing(BaseModel):
    """Whether a room that overhears has speech under way, which may become a `Bid`."""

    kind: Literal["hearing"] = "hearing"
    active: bool


class Bid(BaseModel):
    """A request that other rooms may have heard too. Its words are compared, and not kept."""

    kind: Literal["bid"] = "bid"
    bid_id: str
    text: str
    clarity_db: float  # how far the speech stood above that microphone's background
    ended_s_ago: float


class Progress(BaseModel):
    """Of what is playing."""

    kind: Literal["progress"] = "progress"
    key: str
    position_s: float
    state: Literal["playing", "ended", "failed"]


class Offer(BaseModel):
    """Its worker is stopping, and the room is between turns. Repeated for as long as both hold."""

    kind: Literal["offer"] = "offer"


FromJob = Annotated[
    Heartbeat | Record | Begin | Keep | Silence | Done | Hearing | Bid | Offer | Progress,
    Field(discriminator="kind"),
]
FROM_JOB: TypeAdapter[FromJob] = TypeAdapter(FromJob)


# On the control socket


class Voice(BaseModel):
    id: str  # engine:name
    name: str
    language: str  # as in a room's settings: "en"
    locale: str  # "en-GB"
    styles: list[str] = Field(default_factory=list)
    default: bool = False
    installed: bool = True
    size_mb: int | None = None
    progress: float | None = None  # 0 to 1, while it downloads
    problem: str | None = None  # why the last download failed


class Part(BaseModel):
    name: str
    local: bool  # False when sound or words leave the LAN


class WorkerStatus(BaseModel):
    """Sent every `HEARTBEAT_S`."""

    kind: Literal["status"] = "status"
    id: str = ""  # A dispatch that has it as metadata is for this worker alone.
    registered: bool  # with LiveKit, with its models warm
    capacity: int
    rooms: list[str]
    overloaded: bool = False  # It takes no new rooms for now.
    leaving: bool = False  # It was told to stop, and takes no new rooms at all. Answered by `Relief`.
    waiting_turns: int = 0
    engine_queues: dict[str, int] = Field(default_factory=dict)  # pieces of work that wait, by engine
    llm_problem: str | None = None  # cause and remedy, while the model cannot answer
    notice: str | None = None  # such as why a smaller model is in use
    parts: dict[Literal["hearing", "model", "voice"], Part]
    # What is wrong with an MCP server, a plug-in or a back end, each with its remedy.
    warnings: list[str] = Field(default_factory=list)


class VoiceRequest(BaseModel):
    """Answered by `VoiceResult`. A download only starts; `list` shows how far it is."""

    kind: Literal["voice_request"] = "voice_request"
    request_id: str
    action: Literal["list", "preview", "download", "check"]
    settings: RoomSettings = RoomSettings()  # the voice, and for a preview its rate and style


class VoiceResult(BaseModel):
    kind: Literal["voice_result"] = "voice_result"
    request_id: str
    voices: list[Voice] = Field(default_factory=list)
    wav_base64: str | None = None
    problem: str | None = None


class Relief(BaseModel):
    """Whether another worker could take a room from this one."""

    kind: Literal["relief"] = "relief"
    possible: bool


class Services(BaseModel):
    """Those that the owner has connected on the page. Sent on connecting, and after each change."""

    kind: Literal["services"] = "services"
    llm_url: str | None = None
    llm_model: str | None = None
    llm_key: str | None = Field(default=None, repr=False)
    mcp_url: str | None = None
    mcp_token: str | None = Field(default=None, repr=False)


ToWorker = Annotated[VoiceRequest | Relief | Services, Field(discriminator="kind")]
TO_WORKER: TypeAdapter[ToWorker] = TypeAdapter(ToWorker)
FromWorker = Annotated[WorkerStatus | VoiceResult, Field(discriminator="kind")]
FROM_WORKER: TypeAdapter[FromWorker] = TypeAdapter(FromWorker)


# To a worker that joins from another machine


class BoxSettings(BaseModel):
    """The box's values of these settings. The worker takes each one that is not set on its own machine."""

    profile: Literal["standard", "small"]
    wake_word: str | None
    templates: bool
    keep_ignored_words: bool


class BoxModel(BaseModel):
    name: str | None
    local: bool
    notice: str | None
    speed: Speed | None = None


class Terms(BaseModel):
    version: str
    settings: BoxSettings
    model: BoxModel | None  # None until the box has settled on one
