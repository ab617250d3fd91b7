"""Reads one microphone's utterance at a pause, and says how long a silence will end it."""

import asyncio
import logging
import time
from collections.abc import Callable

from agent.hearing.dictation import HearingError, Reading
from agent.hearing.ears import Ears
from agent.hearing.fade import fade_db
from agent.hearing.falling_back import FallingBack
from agent.hearing.foreground import KEPT_TAIL_S, without_talk_before
from agent.hearing.mel import SAMPLE_RATE, Samples
from agent.hearing.turn_end import CALLED, DANGLING, OVERHEARD, UNFINISHED, UNSURE, is_dangling, wait_for_more
from agent.hearing.utterance import Utterance
from agent.hearing.words import words_of
from roomtone.rooms import RoomSettings

log = logging.getLogger(__name__)

SHORTEST_WORD_WINDOWS = 4
# Talk that is not for the assistant is not read at every gap between two words.
REAL_PAUSE_S = 0.2


class Reader:
    def __init__(
        self, ears: Ears, room: Callable[[], RoomSettings], on_words: Callable[[Utterance, bool], None]
    ) -> None:
        """`on_words` is also told whether they may be all."""
        self.turn_judge = ears.turn_judge(room)
        self._ears = ears
        self._room = room
        self._on_words = on_words

    async def glance(self, utterance: Utterance) -> bool:
        """Whether the recogniser had time for it."""
        if reading := await utterance.dictation.glance():
            self._take_partial(utterance, reading)
        return reading is not None

    async def read(self, utterance: Utterance, *, is_ended_otherwise: bool) -> float:
        if utterance.stands_out:
            self._drop_the_talk_after(utterance)
        if utterance.is_dim:
            await asyncio.sleep(REAL_PAUSE_S)
            self._take_partial(utterance, await utterance.dictation.read(background=True))
            if utterance.is_dim:
                return OVERHEARD.seconds
        utterance.dictation.allow_for(utterance.may_call if utterance.is_alone else "")
        is_a_click = utterance.voiced_windows < SHORTEST_WORD_WINDOWS
        reading = Reading("") if is_a_click else await utterance.dictation.read()
        if not reading.text and utterance.verdict and utterance.verdict.reason == "named":
            reading = Reading(utterance.text)  # Noise is not read as the name, so the glance was right.
        utterance.text = reading.text if words_of(reading.text) else utterance.taken
        utterance.read_at = time.monotonic()
        language = self._room().language
        dangling = is_dangling(reading.text, language)
        self._on_words(utterance, not dangling)
        name = utterance.verdict.listen_again_for if utterance.verdict else None
        if name and (again := await self._listen_for(name, utterance)):
            reading, utterance.text, dangling = again, again.text, is_dangling(again.text, language)
            self._on_words(utterance, not dangling)
        verdict = utterance.verdict
        if not utterance.new_words:
            return UNFINISHED.seconds  # It may be a first syllable.
        if verdict and verdict.action == "summon":
            return CALLED.seconds
        if utterance.interest == "background":
            return OVERHEARD.seconds
        if verdict and verdict.request and reading.text.endswith(verdict.request):
            reading = Reading(verdict.request, reading.closure)
        if dangling or is_ended_otherwise:
            return DANGLING.seconds
        if verdict and verdict.is_early:
            return UNSURE.seconds
        # Only now, so that it shares the cores with the wait for the model and not with Whisper.
        sound = await self.turn_judge.predict(reading.text)
        fade = fade_db(utterance.dictation.sound())
        wait = wait_for_more(reading, sound, language, fade, over_talk=utterance.stands_out)
        log.debug("Turn end: %s (words %s, sound %s)", wait.reason, reading.closure, sound)
        return wait.seconds

    async def read_as_chosen(self, utterance: Utterance) -> None:
        """A room that overhears gives a cloud recogniser only what is wholly for the assistant."""
        room, verdict = self._room(), utterance.verdict
        is_request = verdict is not None and verdict.action == "reply" and verdict.said == utterance.text
        if not (room.overhears and is_request) or self._ears.is_local(room):
            return
        dictation = self._ears.dictation(room, local_only=False)
        try:
            dictation.add(utterance.dictation.sound())
            text = (await dictation.read()).text
        except HearingError:  # The words that were read on this box will do.
            return
        finally:
            dictation.close()
        if words_of(text):
            utterance.accepted, utterance.text = verdict, text
            self._on_words(utterance, True)

    def _take_partial(self, utterance: Utterance, reading: Reading) -> None:
        utterance.text = reading.text or utterance.text
        self._on_words(utterance, False)

    async def _listen_for(self, name: str, utterance: Utterance) -> Reading | None:
        """A second reading, if that holds the name. What it skipped is then no part of the request."""
        whole = utterance.dictation.sound()
        sound = without_talk_before(whole) if utterance.stands_out else whole
        dictation = self._dictation_of(sound)
        try:
            again = await dictation.read_expecting(name)
        finally:
            dictation.close()
        if not (again and " ".join(words_of(name)) in " ".join(words_of(again.text))):
            return None
        if skipped := len(whole) - len(sound):
            self._keep_only(utterance, utterance.dictation.sound()[skipped:])
            utterance.loud_samples -= skipped
        return again

    def _dictation_of(self, sound: Samples) -> FallingBack:
        dictation = self._ears.dictation(self._room(), local_only=True)
        dictation.add(sound)
        return dictation

    def _drop_the_talk_after(self, utterance: Utterance) -> None:
        kept = utterance.loud_samples + round(KEPT_TAIL_S * SAMPLE_RATE)
        if utterance.ended_at - utterance.loud_at <= KEPT_TAIL_S or utterance.samples <= kept:
            return
        self._keep_only(utterance, utterance.dictation.sound()[:kept])
        utterance.ended_at = utterance.loud_at + KEPT_TAIL_S

    def _keep_only(self, utterance: Utterance, sound: Samples) -> None:
        utterance.dictation.close()
        utterance.dictation, utterance.samples = self._dictation_of(sound), len(sound)
        self.turn_judge.flush()
        self.turn_judge.push(sound)
