"""Takes a room's turns one at a time, and sees that each ends in the journal."""

import asyncio
from collections import deque
from collections.abc import Callable

from livekit.agents import ChatContext, SpeechCreatedEvent
from livekit.agents.voice import SpeechHandle

from agent.dialog.answerer import Answerer
from agent.dialog.ports import Camera, Captions, Photo, Playout
from agent.dialog.ringer import Ringer
from agent.dialog.session import Session
from agent.dialog.transcript import Transcript
from agent.dialog.turn import Line, Turn
from agent.dialog.turn_queue import MOST_WAITING, TurnQueue
from agent.lang.notices import notice
from agent.lang.phrasing import acknowledges_ringing
from agent.runtime import clock
from agent.stt.stream import HearingError
from agent.turns.addressing.rules import Verdict
from agent.turns.utterance import Utterance
from roomtone.events import Fault, Ignored, Replied

# Beyond every deadline of the model and the voice: only a fault of our own gets here.
STALLED_S = 100.0
# A loudspeaker plays our words about this long after we sent them.
ECHO_LAG_S = 1.0
# Speech that may be a television is told this seldom that recognition is broken.
UNASKED_NOTICE_EVERY_S = 600.0
_LOOK_EVERY_S = 0.25


class Conversation:
    def __init__(
        self,
        session: Session,
        answerer: Answerer,
        playout: Playout,
        captions: Captions,
        camera: Camera,
        transcript: Transcript,
        ringer: Ringer,
        *,
        is_floor_free: Callable[[], bool],
        on_idle: Callable[[], None],
    ) -> None:
        self.queue = TurnQueue(lambda turn: transcript.decline(turn, "stale"))
        self._session = session
        self._answerer = answerer
        self._playout = playout
        self._captions = captions
        self._camera = camera
        self._transcript = transcript
        self._ringer = ringer
        self._is_floor_free = is_floor_free
        self._on_idle = on_idle
        self._active = session.userdata
        self._said: deque[Line] = deque(maxlen=60)
        self._last_photo: tuple[Utterance | None, Photo | None] = (None, None)
        self._deaf_notice_at = float("-inf")
        self._changed = asyncio.Event()
        session.on("speech_created", self._on_speech_created)

    @property
    def _under_way(self) -> Turn | None:
        return self._active.turn if self._active.turn and self._active.turn.state != "pending" else None

    @property
    def is_replying(self) -> bool:
        return self._under_way is not None

    @property
    def is_ringing(self) -> bool:
        return self._ringer.is_ringing

    @property
    def awaiting(self) -> str | None:
        """The tool call that waits for a yes."""
        return self._answerer.awaiting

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
        ends_in_question = bool(begun) and begun[-1].clause.written.rstrip().endswith("?")
        return ends_in_question or self._answerer.awaiting is not None

    @property
    def needs_quiet(self) -> bool:
        """Whether music has to dip for it."""
        return self.is_replying or self._ringer.is_bell_sounding

    def is_quiet(self) -> bool:
        return not self.is_replying and self._is_floor_free()

    def said_since(self, moment: float) -> str:
        lines = [*self._said, *(self._active.turn.reply.lines if self._active.turn else ())]
        recent = [line for line in lines if line.sounded_at and line.sounded_at > moment - ECHO_LAG_S]
        return " ".join(
            line.heard(form) for line in recent for form in {line.clause.written.strip(), line.clause.spoken}
        )

    def set_paused(self, is_paused: bool) -> None:
        self._playout.set_paused(is_paused)

    def interrupt(self) -> None:
        """For somebody who wants quiet."""
        self._ringer.stop()
        self.cut_off()

    def cut_off(self) -> None:
        """Ends the reply under way."""
        if turn := self._under_way:
            self.queue.note_interruption()
            self._playout.silence()
            self._session.interrupt(force=True)
            self._finish(turn, interrupted=True)

    def drop_speculation(self) -> None:
        """Its prompt may hold something that is gone now."""
        if self._active.turn and not self._under_way:
            self._drop_draft()

    def show(self, utterance: Utterance, verdict: Verdict) -> None:
        self._captions.show_words(utterance, verdict.said, final=False)
        if not utterance.paused and not self._active.turn:
            self._answerer.read_ahead(Turn.so_far(utterance, verdict))

    def speculate(self, utterance: Utterance, verdict: Verdict) -> None:
        if self._active.turn and self._active.turn.text != verdict.said:
            self.discard(utterance)
        if not self._active.turn:
            self._active.turn = Turn.spoken(utterance, verdict, self._photo_for(utterance))
            self._session.room_stt.preflight(self._active.turn.text)

    def discard(self, utterance: Utterance) -> None:
        if self._active.turn and not self._under_way and self._active.turn.utterance is utterance:
            self._drop_draft()

    def request(self, utterance: Utterance, verdict: Verdict) -> None:
        turn = Turn.spoken(utterance, verdict, self._photo_for(utterance))
        self.queue.withdraw(turn.id)
        if not turn.is_overheard:
            self._camera.take_photo(utterance.person.identity)
        self._last_photo = (utterance, turn.photo)
        under_way = self._under_way
        if under_way and under_way.is_overheard and (not turn.is_overheard or under_way.id == turn.id):
            self.interrupt()
        if self._under_way:
            if not turn.is_overheard:
                self._captions.show_words(utterance, turn.text, final=True)
            self.take(turn)
            return
        if self._active.turn and not self._active.turn.is_same_request(turn):
            self._drop_draft()
        self.speculate(utterance, verdict)
        assert self._active.turn
        self._active.turn.verdict = verdict
        self._begin(self._active.turn)
        self._session.room_stt.commit(turn.text)

    def _photo_for(self, utterance: Utterance) -> Photo | None:
        """A request that goes on after a pause keeps the photo that its first half took."""
        taker, photo = self._last_photo
        return self._camera.waiting_photo(utterance.person.identity) or (
            photo if taker is utterance else None
        )

    def take_typed(self, text: str, speaker: str, identity: str, button: str | None = None) -> None:
        if self.is_ringing and not self._answerer.awaiting and acknowledges_ringing(text):
            self.interrupt()
            self._transcript.record(Ignored(reason="stop", speaker=speaker))
            return
        is_over_other_sound = self.is_ringing or self.is_replying
        self._ringer.stop()
        # A reply that has not begun is let through: they cannot have heard enough of it.
        if self.sounding_since:
            self.interrupt()
        photo = None if button else self._camera.take_photo(identity)
        self.take(
            Turn(
                text,
                speaker,
                identity,
                "typed",
                photo=photo,
                button=button,
                is_over_other_sound=is_over_other_sound,
            )
        )

    def ignore(self, utterance: Utterance, verdict: Verdict, accepted: Verdict | None) -> None:
        self.discard(utterance)
        self._transcript.ignore(utterance, verdict, accepted)
        if verdict.reason in ("stop", "closed"):
            self._answerer.withdraw_question(utterance.person.identity)

    def could_not_hear(self, error: HearingError, *, is_expected: bool) -> None:
        if is_expected or clock.now() - self._deaf_notice_at > UNASKED_NOTICE_EVERY_S:
            self._deaf_notice_at = clock.now()
            self.give_notice("cannot_hear", error.message, error.remedy)

    def announce(self, text: str) -> None:
        self.take(Turn(text, kind="announcement"))

    def refuse_picture(self, cause: str, turn: Turn | None = None) -> None:
        self.give_notice("bad_image", cause, "Send a smaller JPEG, PNG or WebP picture.", turn)

    def give_notice(
        self, code: str, message: str, remedy: str, instead_of: Turn | None = None, *, words: str = ""
    ) -> None:
        turn = Turn(words or notice(code, self._answerer.settings.language), kind="notice")
        if instead_of:
            turn.id, turn.on_done = instead_of.id, instead_of.on_done
        self._transcript.record(Fault(turn_id=turn.id, code=code, message=message, remedy=remedy))
        self.take(turn)

    def take(self, turn: Turn) -> None:
        """Its reply comes after those that are under way or waiting."""
        turn.is_over_other_sound |= self.is_ringing
        if self.queue.add(turn):
            self._start_next()
            return
        message = f"{MOST_WAITING} requests are already waiting in this room."
        fault = Fault(turn_id=turn.id, code="busy", message=message, remedy="Ask again in a moment.")
        self._transcript.record(fault)
        if turn.on_done:
            turn.on_done(notice("busy", self._answerer.settings.language))

    async def run(self) -> None:
        """Starts what has waited for the floor, and ends what has stalled."""
        while True:
            await self._changed.wait()
            await asyncio.sleep(_LOOK_EVERY_S)
            turn = self._under_way
            if turn and clock.now() - turn.reply.active_at > STALLED_S:
                on_done, turn.on_done = turn.on_done, None
                self.cut_off()
                turn.on_done = on_done
                self.give_notice(
                    "stalled", "The reply stalled.", "If it happens again, run `roomtone doctor`.", turn
                )
            self._start_next()
            if not self._active.turn and not self.queue:
                self._changed.clear()
                # The journal is the history, so the framework's copy would only grow.
                await self._session.current_agent.update_chat_ctx(ChatContext.empty())

    def _start_next(self) -> None:
        self._changed.set()
        if self._active.turn:
            return
        if turn := self.queue.next(self._is_floor_free()):
            self._begin(turn)
            if turn.kind == "answer":
                self._session.generate_reply(user_input=turn.text)
            else:
                turn.reply.context = self._answerer.context_of(turn)
                self._session.say(turn.reply.cue(turn.text, turn.kind), add_to_chat_ctx=False)
        elif not self.queue:
            self._on_idle()

    def _begin(self, turn: Turn) -> None:
        self._active.turn = turn
        turn.move_to("screening")
        turn.stages["turn"] = turn.reply.active_at = clock.now()
        self._changed.set()
        if not self._answerer.may_decline(turn):
            self._transcript.accept(turn)

    def _drop_draft(self) -> None:
        self._active.turn = None
        self._session.interrupt(force=True)

    def _on_speech_created(self, event: SpeechCreatedEvent) -> None:
        if turn := self._active.turn:
            turn.handle = event.speech_handle
            turn.handle.add_done_callback(lambda handle: self._on_speech_done(turn, handle))

    def _on_speech_done(self, turn: Turn, handle: SpeechHandle) -> None:
        if turn is not self._under_way or handle is not turn.handle:
            return
        has_failed = not (turn.reply.lines or turn.reply.is_silent or handle.interrupted)
        if turn.kind == "answer" and has_failed and not turn.is_overheard:
            self._active.turn = None
            self.give_notice(
                "stalled", "The reply failed inside roomtone.", "The worker's log has the cause.", turn
            )
        else:
            self._finish(turn, handle.interrupted)

    def _finish(self, turn: Turn, interrupted: bool) -> None:
        self._active.turn = None
        turn.reply.is_over = True
        # Later, since the request that interrupted may be about to begin.
        asyncio.get_running_loop().call_soon(self._start_next)
        if turn.state != "accepted":
            self._transcript.decline(turn, turn.reply.declined_as or "stale")
            return
        self._said.extend(turn.reply.lines)
        self._captions.end_reply()
        events = turn.closing_events(interrupted)
        for event in events:
            self._transcript.record(event)
        self._answerer.finish(turn)
        if turn.on_done:
            turn.on_done(" ".join(event.text for event in events if isinstance(event, Replied)))
        if not self.queue:
            self._answerer.warm()
