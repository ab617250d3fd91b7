"""One request, and how far its reply has got."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

import numpy as np
from livekit.agents.voice import SpeechHandle

from agent.audio.samples import Samples
from agent.dialog.ports import Photo
from agent.realtime.voiced import Voiced
from agent.runtime import clock
from agent.tools.memory_use import MemoryUse
from agent.tools.tool import TurnContext
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE
from agent.turns.addressing.rules import Verdict
from agent.turns.utterance import Utterance
from roomtone.events import Decision, Event, Fault, Heard, Interrupted, Replied, new_id
from roomtone.identity import caller_behind
from roomtone.link import Effects

LINE = "roomtone.line"  # the key in a frame's userdata
BYTES_PER_S = 2 * SAMPLE_RATE

Kind = Literal["answer", "announcement", "notice", "holding"]
# pending:   it waits in the queue, or its reply is being drafted while the person may still go on
# screening: it has begun, but the model or a plug-in may yet decline it, so it leaves no trace
# accepted:  it is journaled and shown, and may have effects, even after its reply has ended
# declined:  it ended without being accepted
State = Literal["pending", "screening", "accepted", "declined"]


@dataclass(eq=False)
class Line:
    """A clause on its way out. Sizes are in bytes of sound."""

    reply: "Reply"
    clause: Clause
    kind: Kind
    size: int = 0
    played: int = 0
    started_at: float | None = None
    sounded_at: float | None = None  # when it was last playing

    def heard(self, text: str) -> str:
        """As much of its written or spoken form as has been played. A word counts from its middle."""
        if self.started_at is None:
            return ""
        reached = len(text) * self.played / self.size
        end = 0
        for word in text.split():
            start = text.index(word, end)
            if start + len(word) / 2 > reached:
                return text[:end]
            end = start + len(word)
        return text


@dataclass(frozen=True)
class Cue:
    """How a piece of a reply's text is to be said."""

    text: str
    kind: Kind
    voiced: Voiced | None = None  # if it brings its own sound


@dataclass(eq=False)
class Reply:
    """One attempt at an answer. A speculative one that is thrown away leaves no trace."""

    cues: deque[Cue] = field(default_factory=deque)  # for text that has yet to reach the TTS
    lines: list[Line] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    stages: dict[str, float] = field(default_factory=dict)
    photo: str | None = None  # that came with the request, and that a follow-up may be about
    memories: MemoryUse = field(default_factory=MemoryUse)
    written: str = ""  # all that the model has given
    context: TurnContext | None = None
    skill: str | None = None  # who answers
    decisions: list[Decision] = field(default_factory=list)
    is_silent: bool = False  # on purpose
    declined_as: str | None = None  # why the model or a plug-in took it for no request
    is_over: bool = False
    active_at: float = field(default_factory=clock.now)

    def cue(self, text: str, kind: Kind, voiced: Voiced | None = None) -> str:
        self.cues.append(Cue(text, kind, voiced))
        return text

    def reach(self, stage: str) -> None:
        self.active_at = clock.now()
        self.stages.setdefault(stage, self.active_at)

    @property
    def sounding_since(self) -> float | None:
        return next((line.started_at for line in self.lines if line.kind != "holding"), None)


@dataclass(eq=False)
class Turn:
    text: str
    speaker: str = ""
    identity: str | None = None
    source: Literal["voice", "typed", "api"] = "api"
    # Anything but an answer is said as it stands, without the model.
    kind: Kind = "answer"
    id: str = field(default_factory=new_id)
    asked_at: float = field(default_factory=clock.now)
    image: str | None = None
    photo: Photo | None = None
    utterance: Utterance | None = None
    on_done: Callable[[str], None] | None = None  # given what was replied
    recording: Samples = field(default_factory=lambda: np.zeros(0, np.float32))
    verdict: Verdict | None = None  # on its utterance
    state: State = "pending"
    held_events: list[Event] = field(default_factory=list)  # until it is accepted
    is_recovered: bool = False  # from the journal, which has its request already
    is_over_other_sound: bool = False  # It came during a reply or a bell.
    handle: SpeechHandle | None = None
    reply: Reply = field(default_factory=Reply)
    stages: dict[str, float] = field(default_factory=dict)
    asker: str = ""  # a caller's id
    sent_at: datetime = field(default_factory=lambda: datetime.now(UTC))  # for speech, its first sound
    level: float | None = None  # of the voice
    button: str | None = None  # the id of the call whose Yes or No this is
    effects: Effects | None = None  # of an earlier agent, which died in this turn

    def __post_init__(self) -> None:
        self.asker = self.asker or caller_behind(self.identity or "") or ""
        self._moved = asyncio.Event()

    def move_to(self, state: State) -> None:
        self.state = state
        self._moved.set()

    async def until(self, *states: State) -> None:
        while self.state not in states:
            self._moved.clear()
            await self._moved.wait()

    @property
    def is_overheard(self) -> bool:
        """The model has yet to say that it is for the assistant."""
        return self.verdict is not None and self.verdict.action == "ask_model" and self.state != "accepted"

    @classmethod
    def so_far(cls, utterance: Utterance, verdict: Verdict) -> "Turn":
        """Only the words, for a model to read ahead."""
        person = utterance.person
        return cls(verdict.said, person.name, person.identity, "voice", id=utterance.turn_id)

    @classmethod
    def spoken(cls, utterance: Utterance, verdict: Verdict, photo: Photo | None = None) -> "Turn":
        return replace(
            cls.so_far(utterance, verdict),
            asked_at=utterance.ended_at,
            sent_at=datetime.now(UTC) - timedelta(seconds=clock.now() - utterance.started_at),
            level=utterance.loudest,
            photo=photo,
            utterance=utterance,
            recording=utterance.stt_stream.sound(),
            verdict=verdict,
            stages={"words": utterance.read_at},
        )

    @property
    def sound(self) -> Samples | None:
        """For a model that listens. None if it holds other talk too, or a plug-in has changed the words."""
        return self.recording if self.utterance and self.utterance.text.strip() == self.text.strip() else None

    def is_same_request(self, other: "Turn") -> bool:
        mine, theirs = ((turn.utterance, turn.text, turn.photo, turn.is_overheard) for turn in (self, other))
        return mine == theirs

    def heard_event(self, with_image: bool, as_guest: bool) -> Heard:
        segment_id = self.id if self.utterance else None
        return Heard(
            turn_id=self.id,
            text=self.text,
            speaker=self.speaker,
            source=self.source,
            asker=self.asker,
            as_guest=as_guest,
            with_image=with_image,
            segment_id=segment_id,
            reason=self.verdict.reason if self.verdict else None,
            scores=self.utterance.scores(self.verdict) if self.utterance and self.verdict else {},
        )

    def closing_events(self, interrupted: bool) -> list[Event]:
        events: list[Event] = [Interrupted(turn_id=self.id)] if interrupted else []
        kinds = dict.fromkeys(line.kind for line in self.reply.lines) or [self.kind]
        replies = [self._replied(kind, interrupted) for kind in kinds if kind != "holding"]
        faults = [fault.model_copy(update={"turn_id": self.id}) for fault in self.reply.faults]
        return [*events, *faults, *(replies or [self._replied("answer", interrupted)])]

    def _replied(self, kind: Literal["answer", "announcement", "notice"], interrupted: bool) -> Replied:
        lines = [line for line in self.reply.lines if line.kind == kind]
        stages = self.stages | self.reply.stages
        if lines and lines[0].started_at is not None:
            stages["first_audio"] = lines[0].started_at
        stages_ms = {stage: max(0, round((at - self.asked_at) * 1000)) for stage, at in stages.items()}
        return Replied(
            turn_id=self.id,
            text="".join(line.heard(line.clause.written) for line in lines).strip(),
            spoken=" ".join(filter(None, (line.heard(line.clause.spoken) for line in lines))),
            kind=kind,
            interrupted=interrupted,
            latency_ms=stages_ms.get("first_audio"),
            stages_ms=stages_ms,
            memories=self.reply.memories.marks(self.text, self.reply.written),
            skill=self.reply.skill if kind == "answer" else None,
            decisions=self.reply.decisions,
        )


@dataclass
class ActiveTurn:
    """The session's `userdata`: the turn that it is answering, or drafting an answer to."""

    turn: Turn | None = None
