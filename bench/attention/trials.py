"""Each kind of trial plays one thing into a room, and gives the record of what came of it."""

import asyncio
import time
from statistics import median

from bench.attention import scoring
from bench.attention.loudspeaker import DelayLine
from bench.attention.material import PATIENCE_S, Item
from bench.attention.room import Room, within
from bench.latency.material import trimmed
from tests.support.recordings import Clip, recording
from tests.support.sound import FRAME_S

# The longest silence that it waits for at the end of a turn, and the reading of the words.
LAST_VERDICT_S = 2.5
# A real model on a small box.
MODEL_PATIENCE_S = 15.0
# For the echo of the last word to be judged, and for the window to close with its chime.
AFTER_ECHO_S = 1.8
TALK_OVER_AFTER_S = 1.0


def _about(item: Item) -> dict:
    return {"said": item.clip.transcript, "voice": item.voice, "form": item.form}


async def overhear(room: Room, clip: Clip) -> dict:
    """A recording in which nothing is meant for it."""
    began = time.time()
    await room.phone.speak(clip)
    await asyncio.sleep(clip.seconds - clip.speech_end_s + LAST_VERDICT_S)
    events = room.events_since(began)
    await room.settle(began)
    return {
        "seconds": clip.seconds,
        "replies": list(scoring.taken(events).values()),
        "decisions": scoring.decisions(events),
        "still_hears": bool(scoring.decisions(events)) or await _hears(room),
    }


async def _hears(room: Room) -> bool:
    """A deaf room answers nothing either, so one that decided nothing must show that it can."""
    await room.change(attention="wake")  # An answer would open the window for the next recording.
    began = time.time()
    speech = await room.phone.speak(trimmed(recording("play-the-beatles")))
    has_heard = await within(PATIENCE_S, lambda: scoring.decisions(room.events_since(began)))
    await room.settle(speech.ended_at)
    return bool(has_heard)


async def request(room: Room, item: Item, *, over_talk: bool = False, patience_s: float = PATIENCE_S) -> dict:
    said = item.clip.transcript
    speech = await room.phone.speak(item.clip)
    began = speech.started_at

    def is_decided() -> bool:
        events = room.events_since(began)
        if scoring.turn_for(said, events):
            return room.spoke_since(began)
        # Over talk, a refusal may be about the talk.
        return not over_talk and scoring.was_turned_down(events, speech.ended_at)

    await within(patience_s, is_decided)
    outcome = scoring.request_outcome(said, room.events_since(began), spoke=room.spoke_since(began))
    decided_ms = round((time.time() - speech.ended_at) * 1000)
    await room.settle(speech.ended_at, hear_out_s=0 if over_talk else 1)
    return _about(item) | outcome | {"decided_ms": decided_ms}


async def mention(room: Room, item: Item) -> dict:
    began = time.time()
    speech = await room.phone.speak(item.clip)

    def is_decided() -> bool:
        events = room.events_since(began)
        return bool(scoring.taken(events)) or scoring.was_turned_down(events, speech.ended_at)

    await within(PATIENCE_S, is_decided)
    await room.settle(speech.ended_at, hear_out_s=2)
    events = room.events_since(began)
    return _about(item) | {
        "replies": list(scoring.taken(events).values()),
        "decisions": scoring.decisions(events),
    }


async def timed_request(room: Room, item: Item, reply: str) -> dict:
    """From the end of the speech to the first sound at the phone, if that was the model's answer."""
    began = time.time()
    speech = await room.phone.speak(item.clip)

    def replies() -> list[str]:
        return [event["text"] for event in scoring.of_type(room.events_since(began), "replied")]

    await within(PATIENCE_S, replies)
    await within(2, lambda: room.phone.ear.quiet_s > 0.15)
    await room.settle(speech.ended_at)
    events, audible = room.events_since(began), room.phone.ear.audible_after(speech.started_at)
    counts = replies() == [reply] and audible and audible[0] > speech.ended_at
    return _about(item) | {
        "wait_ms": round((audible[0] - speech.ended_at) * 1000) if counts else None,
        "decisions": scoring.decisions(events),
    }


async def turn_with_echo(room: Room, item: Item, reply: str, line: DelayLine) -> dict:
    began, frames_before = time.time(), len(line.delays_s)
    speech = await room.phone.speak(item.clip)
    if await within(PATIENCE_S, lambda: room.spoke_since(began)):
        await within(15, lambda: scoring.sounded(room.events_since(began)))
        await asyncio.sleep(AFTER_ECHO_S)
    await room.settle(speech.ended_at)
    delays_s = line.delays_s[frames_before:]
    return {
        **_about(item),
        **scoring.echo_outcome(reply, room.events_since(began)),
        "reply": reply,
        "fed_back_s": round(len(delays_s) * FRAME_S, 2),
        "late_ms": round(median(delays_s) * 1000) if delays_s else None,
    }


async def barge_in(room: Room, clip: Clip, *, wants_answer: bool) -> dict:
    asked = time.time()
    await room.phone.type("Tell me about the river.")
    await within(PATIENCE_S, lambda: room.spoke_since(asked))
    await asyncio.sleep(TALK_OVER_AFTER_S)
    began = time.time()
    speech = await room.phone.speak(clip)

    def outcome() -> dict:
        return scoring.barge_in_outcome(clip.transcript, room.events_since(began), wants_answer=wants_answer)

    await within(LAST_VERDICT_S + 1, lambda: outcome()["worked"])
    if not wants_answer:
        await asyncio.sleep(1)  # An answer that is not wanted would come now.
    record = {"said": clip.transcript, **outcome()}
    await room.settle(speech.ended_at)
    await asyncio.sleep(0.5)  # The echo of the reply that was stopped.
    return record
