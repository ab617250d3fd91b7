"""Fills a box through its API and freezes it into the folder that is given. README.md says how to run it."""

import asyncio
import json
import os
import sys
import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch
from urllib.parse import quote

from roomtone import events
from roomtone.household import Timer
from roomtone_cli.backup import backup
from tests.support.front_door import API_KEY, FrontDoor, cookie_from
from tests.support.stand_in_livekit import StandInLiveKit
from tests.support.stand_in_worker import agent_in
from token_server.network import authority
from token_server.timing.clock import Clock

KEYS = {"api_key": API_KEY, "livekit_key": "TEST-ONLY", "livekit_secret": "test-only-" * 4}
FAR_AHEAD = datetime(2068, 3, 1, 12, tzinfo=UTC)
ROOMS = {
    "kitchen": {
        "voice": "piper:en_GB-alba-medium",
        "style": "cheerful",
        "rate": 1.25,
        "volume": 0.5,
        "persona": "butler",
        "attention": "ambient",
        "follow_up_s": 12.5,
        "wake_chime": False,
        "closing_chime": False,
        "backend": "pipeline",
        "hearing": "whisper",
        "turn_detector": "silence",
    },
    "küche-2": {"language": "de", "persona": "Sei knapp, und sag \"du\".\nKein 'Sie'.", "attention": "push"},
    "書斎": {},
}


def history() -> list[events.Event]:
    turn = {"turn_id": events.new_id()}
    call = {
        "name": "lock_door",
        "call_id": "call-1",
        "arguments": {"door": "front", "for": [1, None]},
        **turn,
    }
    rung = Timer(id="rung", room="kitchen", label="eggs", due=datetime.now(UTC), seconds=300)
    return [
        events.Heard(text="Lock the", speaker="Zoë", segment_id="SG_1", reason="named", **turn),
        events.Heard(text="Lock the front door 🔒", speaker="Zoë", scores={"name": 0.75}, **turn),
        events.Tool(status="awaiting", question="Shall I lock the front door?", **call),
        *(events.Tool(status=status, **call) for status in ("declined", "started", "failed", "cancelled")),
        events.Tool(status="done", result="Locked.", **call),
        events.Replied(text="It's **locked**.", spoken="It's locked.", latency_ms=640, **turn),
        events.Heard(text="What is <b>this</b>?", speaker="Ben", source="typed", with_image=True),
        events.Replied(text="A", spoken="A", interrupted=True, stages_ms={"words": 90, "first_token": 310}),
        events.Interrupted(),
        events.Heard(text="Is it late?", speaker="Owner", source="api"),
        events.Replied(text="I can't reach my model.", spoken="I can't reach my model.", kind="notice"),
        events.Fault(code="llm_down", message="The model did not answer.", remedy="Start it."),
        events.Ignored(reason="not_named", speaker="Ben", scores={"name": 0.25}, text="lovely weather"),
        events.Shown(
            title="Buses",
            image="data:image/png;base64,AAAA",
            data={"next": [4, 19]},
            sources=[events.Source(title="Timetable", url="https://example.org/bus")],
        ),
        events.Context(text="The washing is done."),
        events.Replied(
            text="Your eggs timer is done.", spoken="Your eggs timer is done.", kind="announcement"
        ),
        events.TimerChanged(action="rang", timer=rung),
        events.Provider(backend="openai", name="session.created", detail="a session"),
    ]


async def pair_devices(door: FrontDoor) -> dict[str, dict[str, str]]:
    owner = {"code": await door.code("owner"), "name": "Zoë", "time_zone": "Europe/Lisbon"}
    by_tls = await door.request(
        "POST", f"{door.https_url}/api/pair", owner, headers={}, ssl=await door.trusting()
    )
    cookies = {
        "Zoë": cookie_from(by_tls),
        "Ben": await door.pair(name="Ben"),
        "Tablet": await door.pair(name="Tablet", room="hall", stays=True),
        "Revoked": await door.pair(name="Revoked"),
    }
    revoked = (await door.api("GET", "/api/me", headers=cookies["Revoked"]))["device"]["id"]
    await door.api("DELETE", f"/api/devices/{revoked}")
    return cookies


async def set_timers(door: FrontDoor) -> None:
    timers = "/api/rooms/kitchen/timers"
    await door.api(
        "POST", timers, {"kind": "reminder", "label": "overdue", "due": datetime.now(UTC).isoformat()}
    )
    with patch.object(Clock, "now", lambda _: FAR_AHEAD):
        await door.api("POST", timers, {"kind": "alarm", "due": "2068-03-02T07:30:00+01:00"})
        await door.api(
            "POST",
            "/api/rooms/hall/timers",
            {"kind": "reminder", "label": "call Zoë", "due": "2068-04-01T09:00:00Z"},
        )
        cancelled = await door.api("POST", timers, {"seconds": 60})
        await door.api("DELETE", f"{timers}/{cancelled['id']}")
        pasta = await door.api("POST", timers, {"seconds": 540, "label": "pasta"})
        await door.api("PATCH", f"{timers}/{pasta['id']}", {"add_seconds": 60})
        # Or the pasta's time would follow the clock back to today.
        await door.stop()
    await door.start()


async def fill(door: FrontDoor) -> None:
    for name, settings in ROOMS.items():
        await door.api("PATCH", f"/api/rooms/{quote(name)}", settings)
    await door.api("DELETE", f"/api/rooms/{quote('küche-2')}/events")
    await set_timers(door)
    async with agent_in(door, "kitchen") as job:
        for event in history():
            await job.record(event)
    async with StandInLiveKit(door).serving() as livekit:
        await livekit.enter("home")
        await door.api("DELETE", "/api/rooms/home/agent")
    for name, text in [("shopping", "milk"), ("shopping", "Äpfel"), ("to-do", "mend the gate's latch")]:
        item = await door.api("POST", f"/api/lists/{name}", {"text": text})
    await door.api("PATCH", f"/api/lists/to-do/{item['id']}", {"done": True})
    await door.api("POST", "/api/memories", {"text": "My birthday is on 3 May.", "speaker": "Zoë"})
    await door.api("POST", "/api/memories", {"text": "The spare key is under the blue pot."})


async def answers(door: FrontDoor) -> dict:
    found = {
        name: (await door.api("GET", f"/api/{name}"))[name]
        for name in ("devices", "rooms", "timers", "lists", "memories")
    }
    for room in found["rooms"]:
        for passing in ("people", "agent", "leaves_lan"):
            del room[passing]
    found["events"] = {room["name"]: await door.events(quote(room["name"])) for room in found["rooms"]}
    found["ca"] = (await door.request("GET", "/ca.crt")).body.decode()
    return found


async def main(target: Path, scratch: Path) -> None:
    door = FrontDoor(scratch, ROOMTONE_API_KEY=None)
    data = door.settings.data_dir
    data.mkdir(mode=0o700)
    (data / "keys.json").touch(mode=0o600)
    (data / "keys.json").write_text(json.dumps(KEYS))
    os.environ.update(door.variables)
    async with door:
        cookies = await pair_devices(door)
        await fill(door)
        found = {"made_at": datetime.now(UTC).isoformat(), "keys": KEYS, "cookies": cookies} | await answers(
            door
        )
        (target / "answers.json").write_text(json.dumps(found, indent=1, ensure_ascii=False) + "\n", "utf-8")
        backup(target / "backup.tar.gz")
        with tarfile.open(target / "data-folder.tar.gz", "w:gz") as folder:
            folder.add(data, "data")


if __name__ == "__main__":
    named = authority._named  # noqa: SLF001
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(authority, "_named", lambda name: named(f"TEST ONLY {name}")),
    ):
        Path(sys.argv[1]).mkdir()
        asyncio.run(main(Path(sys.argv[1]), Path(folder)))
