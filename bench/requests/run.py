"""Asks a box with nothing connected, and records who answered and what changed."""

import asyncio
import random
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from text_to_num import alpha2digit

from agent.meaning.classifier import topic_of
from bench.attention.voices import speaker
from bench.requests import slots
from bench.requests.box import Box
from bench.requests.data import Labelled, requests
from bench.requests.labels import intent_of
from bench.results import Results
from tests.support import music
from tests.support.house import House
from tests.support.recordings import RATE, Clip
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

PARTS = ("routing", "slots", "media", "speed", "spoken")
SPOKEN, SPOKEN_TALK, REPEATS = 100, 20, 15
# In this order each leaves the box as it found it.
TIMED = {
    "The time": "What time is it?",
    "A sum": "What's 17 times 23?",
    "Set a timer": "Set a timer for ten minutes.",
    "Cancel it": "Cancel the timer.",
    "Add an item": "Add oranges to the shopping list.",
    "Read a list": "What's on the shopping list?",
    "Remove an item": "Remove oranges from the shopping list.",
    "Remember": "Remember that the bike lock is 4821.",
    "Recall": "What do you remember about the bike lock?",
    "Forget": "Forget about the bike lock.",
    "Not connected": "What's the weather like?",
    "Talk": "Why is the sea salty?",
}
LONG = {
    "talk": "Why is the sea salty, and how did it get that way? ",
    "requests": "Add milk to the list and set a timer for five, no, ten minutes on Friday. ",
}


@dataclass(frozen=True)
class Plan:
    part: str
    parts: list[str]


def is_everyday(intent: str) -> bool:
    return topic_of(intent) in ("timers", "lists", "clock", "maths") or intent == "control.volume"


def as_recognised(text: str) -> str:
    """With a capital, a stop and digits, as Whisper writes."""
    is_question = re.match(r"(what|when|where|who|how|which|is|are|do|does|did|can|could|will|would)\b", text)
    text = alpha2digit(text, "en").rstrip(".?!")
    return text[:1].upper() + text[1:] + ("?" if is_question else ".")


async def measure(plan: Plan, results: Results) -> None:
    labelled = [one for one in requests(plan.part) if intent_of(one)]  # type: ignore[arg-type]
    random.Random(0).shuffle(labelled)
    async with ScriptedModel() as model, House(model, ROOMTONE_TIME_ZONE="UTC") as house:
        box = Box(house)
        await box.api("POST", "/api/rooms/home/agent")
        for part in plan.parts:
            await globals()[f"_{part}"](box, model, labelled, results)
            print(f"Done: {part}", flush=True)


async def _routing(box: Box, model: ScriptedModel, labelled: list[Labelled], results: Results) -> None:
    await box.furnish()
    before = box.stored()
    for number, request in enumerate(labelled):
        text = as_recognised(request.text) if number % 2 else request.text
        answer = await box.ask(text)
        changed = box.stored() != before
        results.add("routed", text=text, intent=intent_of(request), changed=changed, **answer)
        if answer["reply"].endswith("?"):
            await box.ask("Never mind.")
        if changed:
            await box.furnish()
            before = box.stored()
        model.requests.clear()
        model.warmups.clear()


async def _slots(box: Box, _: ScriptedModel, labelled: list[Labelled], results: Results) -> None:
    for request in labelled:
        if label := slots.label_of(request.text):
            await box.empty()
            await slots.prepare(box, label)
            answer = await box.ask(request.text)
            timers = (await box.api("GET", "/api/timers"))["timers"]
            is_right = slots.holds(
                label, answer["reply"], timers, [row[2] for row in box.stored()["list_items"]]
            )
            results.add(
                "slot", text=request.text, label=label, intent=intent_of(request), right=is_right, **answer
            )
            await box.ask("Never mind.")


async def _media(_: Box, model: ScriptedModel, labelled: list[Labelled], results: Results) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with House(model, ROOMTONE_MUSIC_DIR=str(music.fill(Path(folder), 1))) as house:
            box = Box(house)
            await box.api("POST", "/api/rooms/home/agent")
            for request in labelled:
                if topic_of(intent_of(request) or "") == "media":
                    results.add(
                        "media", text=request.text, label=request.label, **await box.ask(request.text)
                    )
                    await box.ask("Never mind.")


async def _speed(box: Box, model: ScriptedModel, labelled: list[Labelled], results: Results) -> None:
    async def time_all(state: str, repeats: int) -> None:
        for _ in range(repeats):
            for name, text in TIMED.items():
                results.add("timed", state=state, name=name, **await box.ask(text))
                await asyncio.sleep(0.05)

    await box.empty()
    await time_all("empty", REPEATS)
    for _ in range(REPEATS):
        for name, text in LONG.items():
            results.add("timed", state="long", name=name, **await box.ask((text * 100)[:4000]))
            await box.ask("Never mind.")
    async with House(model, ROOMTONE_TEMPLATES="off") as other:
        unrouted = Box(other)
        await unrouted.api("POST", "/api/rooms/home/agent")
        await box.api("DELETE", "/api/rooms/home/events")
        for request in [one for one in labelled if intent_of(one) == "talk"][:150]:
            on, off = await box.ask(request.text), await unrouted.ask(request.text)
            if on["skill"] == "talk":
                results.add("added", ms=on["ms"] - off["ms"])
    await box.api("DELETE", "/api/rooms/home/events")
    box.fill()
    await time_all("warming", 1)
    await asyncio.sleep(15)  # The memories are encoded in the background.
    await time_all("full", REPEATS)
    await box.empty()


async def _spoken(box: Box, model: ScriptedModel, labelled: list[Labelled], results: Results) -> None:
    model.first_token_s, model.tokens_per_s = 0.12, 50  # the paced model of the latency benchmark
    everyday = [one for one in labelled if is_everyday(intent_of(one) or "")][:SPOKEN]
    chosen = everyday + [one for one in labelled if intent_of(one) == "talk"][:SPOKEN_TALK]
    sounds = [speaker(number).say(as_recognised(one.text)) for number, one in enumerate(chosen)]
    phone = await box.house.join("spoken")
    for request, sound in zip(chosen, sounds, strict=True):
        await box.api("DELETE", "/api/rooms/spoken/events")
        await box.api("PATCH", "/api/rooms/spoken", {"volume": 1})
        await phone.speak(Clip("request", sound, 0, len(sound) / RATE))

        async def ended() -> list[dict]:
            events = await box.house.events("spoken")
            has_ended = (
                events and events[-1]["type"] in ("replied", "ignored") and not events[-1].get("interrupted")
            )
            return events if has_ended and phone.agent_state == "listening" else []

        events = []
        with suppress(TimeoutError):
            await asyncio.sleep(0.8)
            events = await until(ended, "the reply", 20, every_s=0.1)
        last = {event["type"]: event for event in events}
        reply = last.get("replied", {})
        is_stop = last.get("ignored", {}).get("reason") == "stop"
        results.add(
            "spoken",
            text=request.text,
            heard=last.get("heard", {}).get("text"),
            intent=intent_of(request),
            skill=reply.get("skill") or ("control" if is_stop else None),
            wait_ms=reply.get("latency_ms"),
        )
        await box.empty()
