"""The three kinds of trial: a timed turn, a request with a pause in it, and talking over a reply."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bench.latency import material, scoring
from bench.latency.material import Hesitation
from bench.latency.proxy import Exchange
from bench.latency.rig import Rig
from bench.latency.systems import System, cpu_seconds, machine_cpu_seconds
from tests.support.phone import Phone
from tests.support.recordings import Clip
from tests.support.scripted_model import text_of
from tests.support.sound import Sound, Speech
from tests.support.waiting import until

ANSWER_S = 12
# After a turn has gone wrong a second answer may be on its way. It must not land in the next turn.
STRAGGLER_S = 2.5
TALK_OVER_AFTER_S = 0.9

Record = dict[str, Any]


async def _within(seconds: float, condition: Callable[[], Any]) -> Any:
    with contextlib.suppress(TimeoutError):
        return await until(condition, "", seconds, every_s=0.025)
    return None


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


@dataclass
class Conversation:
    rig: Rig
    system: System
    phone: Phone
    readings: dict[str, str]  # what Whisper reads in each recording, on its 30 s window
    # A request whose reply was stopped before its first word comes again, in front of the next one.
    unanswered: str = ""

    def __post_init__(self) -> None:
        self.phone.microphone.background = material.room_noise()

    def _exchanges(self, since: float) -> list[Exchange]:
        return self.rig.proxy.exchanges(self.system.name, since)

    def _heard(self, exchange: Exchange | None) -> str:
        return scoring.new_words(exchange.request, self.unanswered) if exchange else ""

    def _references(self, clip: Clip) -> list[str]:
        return [words for words in (clip.transcript, self.readings[clip.name]) if words]

    def _is_whole(self, exchange: Exchange, clip: Clip) -> bool:
        return scoring.is_whole(self._heard(exchange), *self._references(clip))

    def _answered_by(self, since: float, sound_at: float) -> Exchange | None:
        """The last request that had words ready when the sound came."""
        ready = [e for e in self._exchanges(since) if e.first_token_at and e.first_token_at < sound_at]
        return ready[-1] if ready else None

    async def _settle(self, since: float, quiet_s: float = 0.0) -> None:
        """Waits until the agent listens again."""
        await _within(
            30,
            lambda: (
                self.phone.ear.quiet_s >= max(quiet_s, self.system.settle_s)
                and self.system.state(self.phone) == "listening"
                and not any(exchange.open for exchange in self._exchanges(since))
            ),
        )

    def _cpu_s(self) -> dict[str, float]:
        return {
            "system": cpu_seconds(self.system.processes),
            "model": cpu_seconds(self.rig.model_processes),
            "machine": machine_cpu_seconds(),
        }

    async def timed_turn(self, number: int, clip: Clip) -> Record:
        self.rig.next_reply(number, material.paced_sentence(number))
        began, cpu_before = time.time(), self._cpu_s()
        speech = await self.phone.speak(clip)
        after_the_end = await _within(ANSWER_S, lambda: self.phone.ear.audible_after(speech.ended_at))
        await self._settle(began)
        cpu_s = {part: round(seconds - cpu_before[part], 3) for part, seconds in self._cpu_s().items()}

        sound = self.phone.ear.sound(speech.started_at)
        exchange = self._answered_by(began, after_the_end[0]) if after_the_end else None
        replies = await self.system.new_replies()
        gap_s = scoring.worst_gap_s(sound.gaps_s, exchange.reply if exchange else "")
        whole = bool(exchange) and self._is_whole(exchange, clip)
        not_counted = scoring.why_not_counted(
            answered=bool(after_the_end),
            early=not sound.silent and sound.started_at < speech.ended_at,
            from_model=bool(exchange) and all(reply["kind"] == "answer" for reply in replies),
            whole=whole,
            gap_s=gap_s,
        )
        record = {
            "clip": clip.name,
            "latency_ms": _ms(after_the_end[0] - speech.ended_at) if after_the_end else None,
            "not_counted": not_counted,
            "said": clip.transcript,
            "reading": self.readings[clip.name],
            "heard": self._heard(exchange),
            "reply": exchange.reply if exchange else "",
            "reply_s": round(sound.seconds, 2),
            "gap_ms": _ms(gap_s),
            "requests": len(self._exchanges(began)),
            "stages_ms": self._stages(speech, exchange, after_the_end[0]) if exchange else {},
            "own_stages_ms": replies[-1]["stages_ms"] if replies else {},
            "cpu_s": cpu_s,
            "seconds": round(time.time() - began, 2),
        }
        if not whole:
            await self._settle(began, STRAGGLER_S)
        return record

    def _stages(self, speech: Speech, exchange: Exchange, sound_at: float) -> dict[str, int]:
        words = [at for at, name in self.system.marks(speech.started_at) if name == "words" and at < sound_at]
        times = {"words": words[-1]} if words else {}
        times |= {"model_asked": exchange.at, "first_token": exchange.first_token_at, "sound": sound_at}
        return {stage: _ms(at - speech.ended_at) for stage, at in times.items()}

    async def hesitate(self, number: int, hesitation: Hesitation) -> Record:
        self.rig.next_reply(number, material.paced_sentence(number))
        clip, began = hesitation.clip, time.time()
        speech = await self.phone.speak(clip)
        early = self.phone.ear.sound(speech.started_at, speech.ended_at)

        def answer() -> Exchange | None:
            audible = self.phone.ear.audible_after(speech.ended_at)
            return self._answered_by(began, audible[-1]) if audible else None

        def last_answer_has_begun() -> bool:
            if not (exchange := answer()) or not scoring.has_the_end(
                exchange.request, *self._references(clip)
            ):
                return False
            # Sound that was already playing when its first token came belongs to an earlier reply.
            around = self.phone.ear.sound(exchange.first_token_at - 0.2)
            return around.started_at > exchange.first_token_at or max(around.gaps_s, default=0) > 0.2

        def no_more_is_coming() -> bool:
            return bool(answer()) and self.phone.ear.quiet_s > STRAGGLER_S

        await _within(ANSWER_S, lambda: last_answer_has_begun() or no_more_is_coming())
        await self.system.interrupt(self.phone)  # The verdict is in, so the reply need not be heard out.
        await self._settle(began)

        sound_s = None if early.silent else clip.speech_start_s + early.started_at - speech.started_at
        pause = hesitation.pause_at_fault(sound_s)
        record = {
            "id": hesitation.id,
            "spliced": hesitation.spliced,
            "words_before": pause.words_before,
            "pause_s": round(pause.seconds, 2),
            "after_whole_request": pause.after_whole_request,
            "cut_off": not early.silent,
            "heard": self._heard(answer()),
            "answered_as_one": bool(answer()) and self._is_whole(answer(), clip),
        }
        if not early.silent:
            resumed_at = max(early.started_at, speech.sent_at(pause.start_s + pause.seconds))
            record["talked_over_ms"] = max(0, _ms(self._stopped_at(early.started_at) - resumed_at))
        self.unanswered = answer().request if answer() else ""
        return record

    def _stopped_at(self, since: float) -> float:
        """The end of the sound that was playing then: the start of the first silence too long for a pause."""
        audible = self.phone.ear.audible_after(since)
        following = zip(audible, [*audible[1:], float("inf")], strict=True)
        return next((at + 0.01 for at, then in following if then - at > 0.4), since)

    async def start_long_reply(self, number: int) -> None:
        self.rig.next_reply(number, material.long_sentence(number))
        await self.phone.type("Tell me a story.")
        self._reply_began = await self.phone.wait_for_sound()

    async def talk_over(self, number: int, clip: Clip) -> tuple[Record, Sound]:
        """Interrupts the reply that is playing with a request, whose answer is the next to be interrupted."""
        await asyncio.sleep(max(0, self._reply_began + TALK_OVER_AFTER_S - time.time()))
        self.rig.next_reply(number, material.long_sentence(number))
        began = time.time()
        speech = await self.phone.speak(clip)
        stopped_at = self._stopped_at(self._reply_began)
        played = self.phone.ear.sound(self._reply_began, stopped_at)
        answer = await _within(
            ANSWER_S, lambda: self.phone.ear.audible_after(max(stopped_at, speech.ended_at))
        )
        self._reply_began = answer[0] if answer else time.time()
        exchange = self._answered_by(began, self._reply_began)
        kept = [text_of(m) for m in exchange.messages[-2:] if m["role"] == "assistant"] if exchange else []
        record = {
            "clip": clip.name,
            "silent_after_ms": _ms(stopped_at - speech.started_at),
            "answered": bool(exchange),
            "history": "".join(kept),
        }
        return record, played
