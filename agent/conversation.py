"""Takes a room's turns one at a time, and sees that each ends in the journal."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable
from dataclasses import replace

from livekit.agents import AgentSession, ChatContext, SpeechCreatedEvent
from livekit.agents.voice import SpeechHandle

from agent.answerer import Answerer
from agent.captions import Captions
from agent.hearing.dictation import HearingError
from agent.hearing.utterance import Utterance
from agent.narration import Narration, Words
from agent.notices import notice
from agent.playout import Playout
from agent.seeing import Eyes, Photo
from agent.session import Pipeline
from agent.turn import Line, Turn
from roomtone.events import Event, Fault, Ignored, Replied

MOST_WAITING = 20
# What waits to be said lets people finish first, but a television never does.
POLITE_WAIT_S = 6.0
# Between pressing the button and the first word.
BREATH_S = 1.0
# A spoken request that waited this long behind other replies is no longer what they want.
STALE_S = 30.0
# Beyond every deadline of the model and the voice: only a fault of our own gets here.
STALLED_S = 100.0
# A loudspeaker plays our words about this long after we sent them.
ECHO_LAG_S = 1.0
_LOOK_EVERY_S = 0.25


class Conversation:
    def __init__(
        self,
        session: AgentSession[None],
        answerer: Answerer,
        narration: Narration,
        playout: Playout,
        captions: Captions,
        eyes: Eyes,
        journal: Callable[[Event], None],
    ) -> None:
        self.pipeline = Pipeline(lambda: answerer.answer(self._turn), narration)
        self.is_floor_free: Callable[[], bool] = lambda: True
        self._session = session
        self._answerer = answerer
        self._narration = narration
        self._playout = playout
        self._captions = captions
        self._eyes = eyes
        self._journal = journal
        self._turn: Turn | None = None
        self._waiting: deque[Turn] = deque()
        self._said: deque[Line] = deque(maxlen=20)
        self._last_photo: tuple[Utterance | None, Photo | None] = (None, None)
        self._interrupted_at = float("-inf")
        self._changed = asyncio.Event()
        session.on("speech_created", self._on_speech_created)

    @property
    def _under_way(self) -> Turn | None:
        return self._turn if self._turn and not self._turn.is_draft else None

    @property
    def is_replying(self) -> bool:
        return self._under_way is not None

    @property
    def answering(self) -> Utterance | None:
        return self._under_way.utterance if self._under_way else None

    @property
    def sounding_since(self) -> float | None:
        return self._under_way.reply.sounding_since if self._under_way else None

    @property
    def reply_asks(self) -> bool:
        lines = self._under_way.reply.lines if self._under_way else self._said
        begun = [line for line in lines if line.started_at]
        return bool(begun) and begun[-1].clause.written.rstrip().endswith("?")

    def said_since(self, moment: float) -> str:
        lines = [*self._said, *(self._turn.reply.lines if self._turn else ())]
        recent = [line for line in lines if line.sounded_at and line.sounded_at > moment - ECHO_LAG_S]
        return " ".join(
            line.heard(form) for line in recent for form in {line.clause.written, line.clause.spoken}
        )

    def hush(self, is_hushed: bool) -> None:
        self._playout.hush(is_hushed)

    def interrupt(self) -> None:
        if turn := self._under_way:
            self._interrupted_at = time.monotonic()
            self._playout.silence()
            self._session.interrupt(force=True)
            self._finish(turn, interrupted=True)

    def show(self, utterance: Utterance) -> None:
        self._captions.show_words(utterance, utterance.text, final=False)
        if not utterance.paused and not self._turn:
            self._answerer.read_ahead(Turn.spoken(utterance))

    def speculate(self, utterance: Utterance) -> None:
        if not self._turn:
            self._turn = Turn.spoken(utterance)
            self._turn.is_draft, self._turn.photo = True, self._photo_for(utterance)
            self.pipeline.preflight(utterance.text)

    def discard(self, utterance: Utterance) -> None:
        if self._turn and self._turn.is_draft and self._turn.utterance is utterance:
            self._drop_draft()

    def request(self, utterance: Utterance) -> None:
        self._captions.show_words(utterance, utterance.text, final=True)
        self._waiting = deque(turn for turn in self._waiting if turn.utterance is not utterance)
        photo = self._photo_for(utterance)
        self._eyes.take_photo(utterance.person.identity)
        self._last_photo = (utterance, photo)
        turn = self._turn
        if (
            turn
            and turn.is_draft
            and (turn.utterance, turn.text, turn.photo) != (utterance, utterance.text, photo)
        ):
            self._drop_draft()
        if self._under_way:
            self.take(replace(Turn.spoken(utterance), photo=photo))
            return
        self.speculate(utterance)
        assert self._turn
        self._begin(self._turn)
        self.pipeline.commit(utterance.text)

    def _photo_for(self, utterance: Utterance) -> Photo | None:
        """A request that goes on after a pause keeps the photo that its first half took."""
        taker, photo = self._last_photo
        return photo if taker is utterance else self._eyes.waiting_photo(utterance.person.identity)

    def take_typed(self, text: str, speaker: str, identity: str) -> None:
        # A reply that has not begun is let through: they cannot have heard enough of it.
        if self.sounding_since:
            self.interrupt()
        self.take(Turn(text, speaker, identity, "typed", photo=self._eyes.take_photo(identity)))

    def ignore(self, utterance: Utterance, reason: str) -> None:
        self.discard(utterance)
        was_shown = self._captions.is_showing(utterance)
        if was_shown:
            self._captions.show_words(utterance, utterance.taken, final=True)
        # Every clink in a kitchen would be an event otherwise.
        if was_shown or reason != "no_words":
            self._record(Ignored(reason=reason, speaker=utterance.person.name))

    def could_not_hear(self, error: HearingError) -> None:
        self.give_notice("cannot_hear", error.message, error.remedy)

    def give_notice(self, code: str, message: str, remedy: str, instead_of: Turn | None = None) -> None:
        turn = Turn(notice(code, self._answerer.settings.language), kind="notice")
        if instead_of:
            turn.id, turn.on_done = instead_of.id, instead_of.on_done
        self._record(Fault(turn_id=turn.id, code=code, message=message, remedy=remedy))
        self.take(turn)

    def take(self, turn: Turn) -> None:
        """Its reply comes after those that are under way or waiting."""
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append(turn)
            self._start_next()
            return
        message = f"{MOST_WAITING} requests are already waiting in this room."
        self._record(Fault(turn_id=turn.id, code="busy", message=message, remedy="Ask again in a moment."))
        if turn.on_done:
            turn.on_done(notice("busy", self._answerer.settings.language))

    async def run(self) -> None:
        """Starts what has waited for the floor, and ends what has stalled."""
        while True:
            await self._changed.wait()
            await asyncio.sleep(_LOOK_EVERY_S)
            turn = self._under_way
            if turn and time.monotonic() - turn.reply.active_at > STALLED_S:
                on_done, turn.on_done = turn.on_done, None
                self.interrupt()
                turn.on_done = on_done
                self.give_notice(
                    "stalled", "The reply stalled.", "If it happens again, run `roomtone doctor`.", turn
                )
            self._start_next()
            if not self._turn and not self._waiting:
                self._changed.clear()
                # The journal is the history, so the framework's copy would only grow.
                await self.pipeline.update_chat_ctx(ChatContext.empty())

    def _start_next(self) -> None:
        self._changed.set()
        while self._waiting and not self._turn:
            turn = self._waiting[0]
            waited_s = time.monotonic() - turn.asked_at
            if self._must_wait(turn):
                return
            self._waiting.popleft()
            if turn.utterance and waited_s > STALE_S:
                self._captions.show_words(turn.utterance, "", final=True)
                self._record(Ignored(reason="stale", speaker=turn.speaker))
                continue
            self._begin(turn)
            if turn.kind == "answer":
                self._session.generate_reply(user_input=turn.text)
            else:
                frames = self._narration.frames(_as_it_stands(turn))
                self._session.say(turn.text, audio=frames, add_to_chat_ctx=False)

    def _must_wait(self, turn: Turn) -> bool:
        """Whoever has interrupted goes first, and a program lets people finish."""
        now = time.monotonic()
        if turn.source == "typed":
            return False
        since = max(self._interrupted_at, turn.asked_at) if turn.source == "api" else self._interrupted_at
        return now - self._interrupted_at < BREATH_S or (
            now - since < POLITE_WAIT_S and not self.is_floor_free()
        )

    def _begin(self, turn: Turn) -> None:
        self._turn, turn.is_draft = turn, False
        turn.stages["turn"] = turn.reply.active_at = time.monotonic()
        self._changed.set()
        if turn.kind == "answer" and not turn.is_journaled:
            with_image = bool(
                turn.image or (turn.identity and self._eyes.has_picture(turn.identity, turn.photo))
            )
            self._record(turn.heard_event(with_image))

    def _drop_draft(self) -> None:
        self._turn = None
        self._session.interrupt(force=True)

    def _on_speech_created(self, event: SpeechCreatedEvent) -> None:
        if turn := self._turn:
            turn.handle = event.speech_handle
            turn.handle.add_done_callback(lambda handle: self._on_speech_done(turn, handle))

    def _on_speech_done(self, turn: Turn, handle: SpeechHandle) -> None:
        if turn is not self._under_way or handle is not turn.handle:
            return
        if turn.kind == "answer" and not turn.reply.lines and not handle.interrupted:
            self._turn = None
            self.give_notice(
                "stalled", "The reply failed inside roomtone.", "The worker's log has the cause.", turn
            )
        else:
            self._finish(turn, handle.interrupted)

    def _finish(self, turn: Turn, interrupted: bool) -> None:
        self._turn = None
        turn.reply.is_over = True
        self._said.extend(turn.reply.lines)
        self._captions.end_reply()
        events = turn.closing_events(interrupted)
        for event in events:
            self._record(event)
        if turn.on_done:
            turn.on_done(" ".join(event.text for event in events if isinstance(event, Replied)))
        if not self._waiting:
            self._answerer.warm()
        # Later, since the request that interrupted may be about to begin.
        asyncio.get_running_loop().call_soon(self._start_next)

    def _record(self, event: Event) -> None:
        self._answerer.history.add(event)
        self._journal(event)


async def _as_it_stands(turn: Turn) -> AsyncGenerator[Words, None]:
    yield Words(turn.text, turn.reply, turn.kind)
