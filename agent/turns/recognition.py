"""Reads one microphone's utterance at a pause, and says how long a silence will end it."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from agent.audio.fade import fade_db
from agent.audio.samples import SAMPLE_RATE, Samples
from agent.lang.words import holds, words_of
from agent.runtime import clock
from agent.stt.engines import SttEngines
from agent.stt.fallback import FallbackStream
from agent.stt.stream import HearingError, Keyword, Transcription
from agent.turns.addressing.rules import NO_WORDS, Verdict
from agent.turns.barge_in import says_stop
from agent.turns.endpointing import (
    CALLED,
    DANGLING,
    OVERHEARD,
    UNFINISHED,
    UNSURE,
    Hesitancy,
    is_dangling,
    wait_for_more,
)
from agent.turns.foreground import KEPT_TAIL_S, talk_before
from agent.turns.halves import goes_on, put_together, words_to_trust
from agent.turns.utterance import Utterance
from roomtone.rooms import RoomSettings

log = logging.getLogger(__name__)

SHORTEST_WORD_WINDOWS = 4
# Talk that is not for the assistant is not read at every gap between two words.
REAL_PAUSE_S = 0.2
# The lead-in and a soft first word. Whatever stays low for longer is somebody else.
SOFT_START_S = 0.7


class FloorForReader(Protocol):
    def on_words(self, utterance: Utterance, may_be_all: bool) -> Verdict: ...
    def on_better_words(self, utterance: Utterance) -> Verdict: ...


class Reader:
    def __init__(
        self, stt_engines: SttEngines, room: Callable[[], RoomSettings], floor: FloorForReader
    ) -> None:
        self.verdict = NO_WORDS  # on the latest reading
        self.wake_word: Keyword | None = None  # in a room that listens for the assistant's name
        self.turn_detector = stt_engines.turn_detector(room)
        self.hesitancy = Hesitancy()
        self._stt_engines = stt_engines
        self._room = room
        self._floor = floor

    def begin(self) -> None:
        """A new utterance."""
        self.verdict = NO_WORDS
        self.turn_detector.flush()

    async def interim(self, utterance: Utterance) -> bool:
        """Whether the recogniser had time for it."""
        utterance.stt_stream.allow_for(self.wake_word)
        if transcription := await utterance.stt_stream.interim():
            self._take_partial(utterance, transcription)
        return transcription is not None

    async def read(self, utterance: Utterance, *, is_ended_otherwise: bool) -> float:
        """Gives the words to the floor, and returns how many seconds of silence will end the turn."""
        if utterance.stands_out:
            self._drop_the_talk_around(utterance)
        keyword = self.wake_word
        utterance.stt_stream.allow_for(
            replace(keyword, sound=utterance.summons) if keyword and not keyword.is_needed else keyword
        )
        if utterance.is_background(self.verdict):
            await asyncio.sleep(REAL_PAUSE_S)
            self._take_partial(utterance, await utterance.stt_stream.read(background=True))
            if utterance.is_background(self.verdict):
                return OVERHEARD.seconds
        transcription = await _read_unless_a_click(utterance)
        if keyword and holds(transcription.text, keyword.name):
            utterance.is_call_doubtful = transcription.is_name_doubtful
        if _was_read_better(self.verdict, keyword, transcription):
            transcription = Transcription(utterance.text)
        elif _may_lack_a_half(utterance, transcription):
            transcription = await self._with_both_halves(utterance, transcription)
        utterance.text = transcription.text if words_of(transcription.text) else utterance.taken
        utterance.read_at = clock.now()
        language = self._room().language
        dangling = is_dangling(transcription.text, language)
        self.verdict = self._floor.on_words(utterance, not dangling)
        name = self.verdict.listen_again_for
        utterance.was_called |= self.verdict.interest == "addressed"
        if name and (again := await self._listen_for(name, utterance)):
            transcription, dangling = again, is_dangling(again.text, language)
        verdict = self.verdict
        if not utterance.new_words:
            return UNFINISHED.seconds  # It may be a first syllable.
        if verdict.action == "summon":
            return CALLED.seconds
        if self.verdict.interest == "background":
            return OVERHEARD.seconds
        if verdict.request and transcription.text.endswith(verdict.request):
            transcription = Transcription(verdict.request, transcription.closure)
        if dangling or is_ended_otherwise:
            return DANGLING.seconds
        if verdict.is_early:
            return UNSURE.seconds
        # Only now, so that it shares the cores with the wait for the model and not with Whisper.
        end_probability = await self.turn_detector.predict(transcription.text)
        fade = fade_db(utterance.stt_stream.sound())
        completeness = self._stt_engines.completeness if language == "en" else None
        wait = wait_for_more(
            transcription,
            end_probability,
            language,
            fade,
            over_talk=utterance.stands_out,
            wholeness=completeness(transcription.text) if completeness else None,
            is_hesitant=self.hesitancy.holds(clock.now()),
        )
        log.debug("Turn end: %s (words %s, sound %s)", wait.reason, transcription.closure, end_probability)
        return wait.seconds

    async def read_as_chosen(self, utterance: Utterance) -> None:
        """A room that overhears gives a cloud recogniser only what is wholly for the assistant."""
        room, verdict = self._room(), self.verdict
        is_request = verdict.action == "reply" and verdict.said == utterance.text
        if not (room.overhears and is_request) or self._stt_engines.is_local(room):
            return
        stt_stream = self._stt_engines.stt_stream(room, local_only=False)
        try:
            stt_stream.add(utterance.stt_stream.sound())
            text = (await stt_stream.read()).text
        except HearingError:  # The words that were read on this box will do.
            return
        finally:
            stt_stream.close()
        if words_of(text):
            utterance.text = text
            self.verdict = self._floor.on_better_words(utterance)

    async def _with_both_halves(self, utterance: Utterance, transcription: Transcription) -> Transcription:
        stt_stream = self._stt_engines.stt_stream(self._room(), local_only=self._room().overhears)
        try:
            stt_stream.add(utterance.stt_stream.sound()[utterance.taken_samples :])
            # One pass only. Asked to try harder, Whisper finds words in a cough.
            rest = await stt_stream.read(background=True)
        except HearingError:  # The reading of both will have to do.
            return transcription
        finally:
            stt_stream.close()
        utterance.taken, text = put_together(utterance.taken, transcription.text, words_to_trust(rest))
        return transcription if text == transcription.text else Transcription(text, rest.closure)

    def _take_partial(self, utterance: Utterance, transcription: Transcription) -> None:
        utterance.text = transcription.text or utterance.text
        utterance.is_call_doubtful |= transcription.is_name_doubtful
        self.verdict = self._floor.on_words(utterance, False)

    async def _listen_for(self, name: str, utterance: Utterance) -> Transcription | None:
        """A second reading, if that holds the name. If it is a call, what it skipped is no part of it."""
        whole, mended = utterance.stt_stream.sound(), self.verdict.mended
        skipped = talk_before(whole, closely=True)
        if not utterance.talk_level and skipped < SOFT_START_S * SAMPLE_RATE:
            skipped = 0
        stt_stream = self._stt_stream_of(whole[skipped:])
        try:
            keyword = Keyword(name, is_hinted=True, is_in_doubt=holds(utterance.text, name))
            again = await stt_stream.read_expecting(keyword)
        finally:
            stt_stream.close()
        if not (again and holds(again.text, name)):
            return None
        utterance.is_call_doubtful = again.is_name_doubtful
        # Told to expect a name, it reads the other words less well.
        if mended and not skipped and (again.is_unsure or _share_kept(mended, again.text) <= 0.6):
            again = Transcription(mended)
        if again.is_unsure:
            return None
        utterance.text = again.text
        self.verdict = self._floor.on_words(utterance, not is_dangling(again.text, self._room().language))
        if skipped and self.verdict.interest == "addressed":
            self._keep_only(utterance, skipped, utterance.samples)
        return again

    def _stt_stream_of(self, sound: Samples) -> FallbackStream:
        stt_stream = self._stt_engines.stt_stream(self._room(), local_only=True)
        stt_stream.add(sound)
        return stt_stream

    def _drop_the_talk_around(self, utterance: Utterance) -> None:
        is_settled = bool(utterance.taken) or utterance.is_held or self.verdict.interest == "addressed"
        start = 0 if is_settled else talk_before(utterance.stt_stream.sound(), closely=False)
        end = utterance.loud_samples + round(KEPT_TAIL_S * SAMPLE_RATE)
        if utterance.ended_at - utterance.loud_at > KEPT_TAIL_S and start < end < utterance.samples:
            self._keep_only(utterance, start, end)
            utterance.ended_at = utterance.loud_at + KEPT_TAIL_S
        elif start:
            self._keep_only(utterance, start, utterance.samples)

    def _keep_only(self, utterance: Utterance, start: int, end: int) -> None:
        sound = utterance.stt_stream.sound()[start:end]
        utterance.loud_samples -= start
        utterance.taken_samples = max(0, utterance.taken_samples - start)
        utterance.stt_stream.close()
        utterance.stt_stream, utterance.samples = self._stt_stream_of(sound), len(sound)
        self.turn_detector.flush()
        self.turn_detector.push(sound)


async def _read_unless_a_click(utterance: Utterance) -> Transcription:
    if utterance.voiced_windows >= SHORTEST_WORD_WINDOWS:
        return await utterance.stt_stream.read()
    if utterance.is_over_echo:
        # Of a "stop", only the short vowel stands out. Anything else this short may be the echo itself.
        transcription = await utterance.stt_stream.read()
        if says_stop(transcription.text, among_talk=False):
            return transcription
    return Transcription("")


def _may_lack_a_half(utterance: Utterance, transcription: Transcription) -> bool:
    """Read alone, a click, an echo or a scrap of other talk would become words of the request."""
    is_a_word = utterance.voiced_windows - utterance.taken_voiced_windows >= SHORTEST_WORD_WINDOWS
    is_theirs = not utterance.is_over_echo and utterance.talk_level is None
    has_more = bool(utterance.taken) and utterance.samples > utterance.taken_samples
    return has_more and is_a_word and is_theirs and not goes_on(utterance.taken, transcription.text)


def _share_kept(earlier: str, later: str) -> float:
    words = set(words_of(earlier))
    return len(words.intersection(words_of(later))) / len(words)


def _was_read_better(verdict: Verdict, keyword: Keyword | None, transcription: Transcription) -> bool:
    """Noise is not read as the name, so an earlier reading that found it in the same words was right."""
    if not (keyword and verdict.reason in ("named", "name_alone")):
        return False
    return not transcription.text or (verdict.is_complete and not holds(transcription.text, keyword.name))
