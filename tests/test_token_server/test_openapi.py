"""The OpenAPI document is held to the routes, and to what they really take and give."""

import asyncio
import base64
import re
from pathlib import Path

import pytest
from openapi_spec_validator import validate

from roomtone import events, link
from tests.support.broadcaster import Broadcaster
from tests.support.receiver import Receiver
from tests.support.stand_in_worker import Link, status
from tests.support.tour import CONNECTED, Tour
from tests.support.waiting import until
from token_server.app import API
from token_server.openapi.operations import OPERATIONS
from token_server.store.journal import EVENT_TYPES

EVENTS = (
    events.Heard(text="Why?", speaker="Ada"),
    events.Replied(text="Because.", spoken="Because."),
    events.Ignored(reason="echo"),
    events.Interrupted(),
    events.Tool(name="search", status="done", arguments={"for": ["a", 1]}),
    events.Shown(data={"a": None}, sources=[events.Source(title="A", url="https://example.org")]),
    events.Provider(backend="openai", name="connected"),
    events.Fault(code="busy", message="Busy.", remedy="Wait."),
    events.Erased(turn_ids=["a"]),
)


@pytest.mark.slow
async def test_the_document_is_valid_openapi(door):
    validate(await door.api("GET", "/api/openapi.json"))


def test_every_route_is_in_the_document_and_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    routes = {f"{method} {path}" for method, path, _, _ in API}
    assert OPERATIONS.keys() - routes == {"GET /healthz", "GET /ca.crt", "GET /trust.json", "POST /api/pair"}
    assert routes <= OPERATIONS.keys() <= set(re.findall(r"`([A-Z]+ /[^`?]*)", manual))


async def test_every_route_takes_and_gives_what_the_document_says(new_door, livekit):
    tour = Tour(new_door, await new_door.api("GET", "/api/openapi.json"))
    code = await tour("POST", "/api/pairing-codes", {"role": "member"})
    paired = await tour(
        "POST", "/api/pair", {"code": code["code"], "name": "Ada", "room": "den", "stays": True}
    )
    await tour("PATCH", "/api/rooms/{room}", {"rate": 1.2})
    await tour("POST", "/api/token", {"room_name": "den"})
    await tour("POST", "/api/say", {"text": "Hello", "rooms": ["den"]})
    await tour("POST", "/api/rooms/{room}/say", {"text": "Hello"})
    await tour("DELETE", "/api/rooms/{room}/events")
    await tour("POST", "/api/rooms/{room}/context", {"text": "It rains."})
    timer = await tour("POST", "/api/rooms/{room}/timers", {"seconds": 600, "label": "tea"})
    item = await tour("POST", "/api/lists/{list}", {"text": "tea"}, list="shopping")
    memory = await tour("POST", "/api/memories", {"text": "I like tea."})

    async with livekit.agent("den") as agent, Link(new_door, "control") as control:
        await control.send(status(warnings=["A plug-in failed."]))
        for event in EVENTS:
            await agent.record(event)
        asking = asyncio.create_task(tour("POST", "/api/rooms/{room}/ask", {"text": "Why?"}))
        await agent.send(link.Done(turn_id=(await agent.receive()).turn_id, reply="Because."))
        await asking
        unanswered = events.Tool(name="wipe", status="declined")
        await agent.send(link.Keep(name="q", value=1, for_s=60, unanswered=unanswered, answer_within_s=60))
        await agent.record(EVENTS[0])
        yes = {"call_id": unanswered.call_id, "yes": True}
        asking = asyncio.create_task(tour("POST", "/api/rooms/{room}/confirm", yes))
        await agent.send(link.Done(turn_id=(await agent.receive()).turn_id, reply="Done."))
        await asking
        await tour("POST", "/api/rooms/{room}/agent")

        async def warned() -> bool:
            return (await tour("GET", "/api/status"))["warnings"] == ["A plug-in failed."]

        await until(warned, "the worker's status")
        voice = link.Voice(id="a:b", name="B", language="en", locale="en-GB")
        result = {"voices": [voice], "wav_base64": base64.b64encode(b"RIFF").decode()}
        for method, path in sorted(tour.unvisited - CONNECTED):
            if path.startswith("/api/voices"):
                calling = asyncio.create_task(
                    tour(method, path, None if method == "GET" else {"voice": "a:b"})
                )
                await control.send(
                    link.VoiceResult(request_id=(await control.receive()).request_id, **result)
                )
                await calling
            elif method == "GET":
                await tour(method, path)
        assert {event["type"] for event in await new_door.events("den")} == EVENT_TYPES.keys()

    await tour("PATCH", "/api/rooms/{room}/timers/{id}", {"add_seconds": 60}, id=timer["id"])
    await tour("DELETE", "/api/rooms/{room}/timers/{id}", id=timer["id"])
    await tour("PATCH", "/api/lists/{list}/{id}", {"done": True}, list="shopping", id=item["id"])
    await tour("DELETE", "/api/lists/{list}/{id}", list="shopping", id=item["id"])
    await tour("DELETE", "/api/lists/{list}", list="shopping")
    await tour("DELETE", "/api/memories/{id}", id=memory["id"])
    await tour("POST", "/api/undo", {})
    routine = await tour("POST", "/api/routines", {"phrase": "Hello", "steps": ["What time is it?"]})
    changed = {"phrase": "Up", "steps": ["What day is it?"], "at": "07:00", "room": "den"}
    await tour("PUT", "/api/routines/{id}", changed, id=routine["id"])
    await tour("DELETE", "/api/routines/{id}", id=routine["id"])
    await tour("PATCH", "/api/setup/{id}", {"units": "metric"}, id="household")
    await tour("POST", "/api/setup/trials")
    await tour("POST", "/api/rooms/{room}/media", {"action": "pause"}, refused=True)
    async with Broadcaster() as radio, Receiver() as phone:
        station = await tour("POST", "/api/stations", {"name": "Harbour FM", "url": f"{radio.url}/live"})
        await tour("DELETE", "/api/stations/{id}", id=station["id"])
        await tour("PUT", "/api/push", phone.subscription, refused=True)  # A key is no device.
        await tour("DELETE", "/api/push")
        await tour("PATCH", "/api/setup/{id}", {"notify": phone.address}, id="notify")
        assert await tour("POST", "/api/notices", {"text": "Hello"}) == {"sent": True}
    await tour("POST", "/api/keys", {"name": "Doorbell"})
    await tour("POST", "/api/timers/stop", {"ids": [timer["id"]]})
    await tour("PATCH", "/api/devices/{id}", {"label": "Tablet"}, id=paired["device"]["id"])
    await tour("DELETE", "/api/devices/{id}", id=paired["device"]["id"])
    await tour("DELETE", "/api/rooms/{room}/agent")
    await tour("DELETE", "/api/rooms/{room}")
    await tour("GET", "/api/rooms/{room}", refused=True)
    assert tour.unvisited == CONNECTED
