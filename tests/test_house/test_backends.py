"""The same conversation with every row of the table, each chosen by a room of one house."""

import asyncio
import json
import re
from dataclasses import dataclass

import pytest

from agent.turns.endpointing import UNFINISHED
from roomtone import backends
from roomtone.rooms import RoomSettings
from tests.support.azure_voice import is_hum
from tests.support.every_backend import EveryBackend
from tests.support.recordings import RATE
from tests.support.scripted_model import calling, last_user_text, tool_results
from tests.support.waiting import until

QUESTION = "how-old-is-the-brooklyn-bridge.flac"
# On a busy box some of its words are misheard.
ASKED = "(?i)old|brooklyn|bridge"
STORY = "Once, a fox ran home. " + " ".join(f"On day {day} it ate {day + 2} figs." for day in range(1, 8))
LOCAL = {"backend": "pipeline", "hearing": "whisper", "voice": "piper:en_US-ljspeech-medium"}
LOCAL |= {"turn_detector": "audio"}
# Rows of different kinds share a room. No two rooms share a stand-in, so each may break its own.
ROOMS = {
    "local": {},
    "azure": {"hearing": "azure", "voice": "azure:en-GB-RyanNeural", "turn_detector": "text"},
    "server": {"hearing": "openai", "voice": "openai:af_sky", "turn_detector": "silence"},
    "gemma": {"backend": "gemma-audio", "voice": "kokoro:af_heart"},
    "openai": {"backend": "openai"},
    "gemini": {"backend": "gemini"},
    "grok": {"backend": "grok"},
}
# The text detector's stand-in takes it for unfinished. After a request, the other signs could outweigh that.
AZURE_HEARS = "A robin sat on my window."
REALTIME = ("openai", "gemini", "grok")
# Together they load two cores about as much as can still be steady.
TOGETHER = [("azure", "server", "openai", "gemini"), ("local", "gemma", "grok")]


def test_every_row_is_in_some_room():
    rooms = [RoomSettings(**LOCAL | ROOMS[name]) for names in TOGETHER for name in names]
    assert {backends.chosen_by(room, kind) for room in rooms for kind in backends.VARIABLE} == set(
        backends.ROWS
    )


def respond(body):
    request = last_user_text(body)
    if tool_results({"messages": body["messages"][-1:]}):
        return "On it."
    if "story" in request:
        return STORY
    if "Look into" in request:
        return calling(("hand_off", {"task": "Count the otters."}))
    if "otters" in request:
        return "Nine otters."
    if "Break" in request:
        return {"status": 500, "body": {"error": {"message": "out of memory"}}}
    return "It rains."


@dataclass
class Room:
    box: EveryBackend
    name: str

    def __post_init__(self):
        self.house, self.read_to = self.box.house, 0

    async def change(self, **settings):
        return await self.house.api("PATCH", f"/api/rooms/{self.name}", settings)

    async def next(self, type, **fields):
        """The first such event since the last one that was waited for."""
        event = await self.house.wait_for_event(self.name, type, after=self.read_to, within_s=60, **fields)
        self.read_to = event["offset"]
        return event

    async def answer(self, phone):
        reply = await self.next("replied", kind="answer", interrupted=False)
        await phone.wait_for_state("listening")
        return reply["text"].strip()

    def latest_request(self):
        return next(body for body in reversed(self.box.llm.requests) if f"cat-{self.name}" in str(body))

    def calls_to_clouds(self):
        if self.name == "azure":
            return len(self.box.azure.stt.calls) + len(self.box.azure.asked)
        return sum(session.row_id == self.name for session in self.box.realtime.sessions)

    def break_its_services(self, broken):
        status = 503 if broken else None
        if self.name == "azure":
            self.box.azure.fault = self.box.azure.stt.fault = status
        elif self.name == "server":
            self.box.speech.voice_fault = self.box.speech.hearing_fault = status
        elif self.name in REALTIME:
            self.box.realtime.fail(self.name, broken)


async def converse(room: Room):
    name, house = room.name, room.house
    has_cloud = name in ("azure", *REALTIME)
    calls_before = room.calls_to_clouds()
    await room.change(**LOCAL)
    phone = await house.join(name)
    (agent,) = phone.agents

    # A typed turn, before the switch.
    await phone.type(f"My pet is called cat-{name}.")
    assert await room.answer(phone) == "It rains."
    assert bool((await room.change(**ROOMS[name]))["leaves_lan"]) == has_cloud

    if has_cloud:  # It gets nothing that was not said to the assistant.
        await room.change(attention="wake", follow_up_s=0)
        await phone.speak(QUESTION)
        await room.next("ignored")
        await room.change(attention="open")
        assert room.calls_to_clouds() == calls_before

    # A spoken turn, with the history from before the switch and text that a program added.
    await house.api("POST", f"/api/rooms/{name}/context", {"text": "The gate is blue."})
    await phone.listen_for(0)
    phone.states.clear()
    await phone.speak(QUESTION)
    heard = await room.next("heard", source="voice")
    assert await room.answer(phone) == "It rains."
    sound, request = await phone.listen(), room.latest_request()
    read_by_a_stand_in = {"azure": AZURE_HEARS, "server": "Name a dry place."}
    assert re.search(read_by_a_stand_in.get(name, ASKED), heard["text"])
    assert is_hum(sound.samples, RATE) == (name in read_by_a_stand_in)
    assert (request["model"] == name) == (name in REALTIME)
    assert ("input_audio" in json.dumps(request)) == (name == "gemma")
    if name == "azure":
        assert (await house.events(name, "replied"))[-1]["stages_ms"]["turn"] > 900 * UNFINISHED.seconds
    assert "The gate is blue." in str(request)
    assert "speaking" in [state for _, state in phone.states]
    await until(lambda: heard["text"] in phone.shown(from_agent=False), "the request's transcript")
    await until(lambda: "".join(phone.shown(from_agent=True)).count("It rains.") >= 2, "the reply's")

    assert (await house.say(name, "Tea is ready."))["heard"]
    await room.next("replied", kind="announcement", text="Tea is ready.")

    # A tool, which hands off a job whose result is announced.
    await phone.type("Look into the river for me.")
    await room.next("tool", name="job", status="done")
    assert "Nine otters" in (await room.next("replied", kind="announcement"))["text"]

    # Barge-in.
    await phone.wait_for_state("listening")
    await phone.type("Go on with the story.")
    await room.next("heard", source="typed")
    await phone.wait_for_state("speaking", 60)
    await phone.wait_for_sound()
    # If none of its words had been heard, the two requests would rightly go as one.
    await until(lambda: "Once, a" in "".join(phone.shown(from_agent=True)), "the story's first words")
    await phone.speak(QUESTION)
    assert len((await room.next("replied", interrupted=True))["text"]) < len(STORY)
    assert await room.answer(phone) == "It rains."
    assert not await house.events(name, "fault")

    # When its services fail, local ones take over within the turn.
    if name not in ("local", "gemma"):
        room.break_its_services(True)
        await phone.speak(QUESTION)
        assert re.search(ASKED, (await room.next("heard", source="voice"))["text"])
        assert await room.answer(phone) == "It rains."
        assert not is_hum((await phone.listen()).samples, RATE)
        assert room.latest_request()["model"] != name

    # When nothing can answer, it says so.
    await phone.type("Break now.")
    assert (await room.next("replied", kind="notice"))["spoken"]
    await phone.wait_for_sound()
    assert (await house.events(name, "fault"))[-1]["remedy"]
    assert [each.identity for each in phone.agents] == [agent.identity]


@pytest.mark.slow
@pytest.mark.timeout(400)
@pytest.mark.parametrize("names", TOGETHER, ids="+".join)
@pytest.mark.real_time_sound
async def test_the_same_conversation_can_be_had_with_each_row(every_backend, llm, monkeypatch, names):
    llm.responder = respond
    monkeypatch.setattr(every_backend.azure.stt, "phrases", [AZURE_HEARS])
    house, rooms = every_backend.house, [Room(every_backend, name) for name in names]
    printed = len(house.output)
    try:
        outcomes = await asyncio.gather(*map(converse, rooms), return_exceptions=True)
    finally:
        await house.hang_up()
        for room in rooms:
            room.break_its_services(False)
            for event in await house.events(room.name):
                print(room.name, {key: value for key, value in event.items() if value and key != "id"})
            await house.request("DELETE", f"/api/rooms/{room.name}")
        print(house.output[printed:])
    for name, outcome in zip(names, outcomes, strict=True):
        if outcome:
            outcome.add_note(f"in the room {name}")
            raise outcome
    # Piper and the audio detector take over so quietly that only the log would tell.
    assert not re.search(r"WARNING: .*(Kokoro|turn.detector)", house.output)
