"""What a released version stored opens whole, as its data folder and as its backup."""

import json
import ssl
import tarfile
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pytest

from roomtone.events import EVENT
from roomtone_cli.main import run
from tests.support.front_door import FrontDoor
from tests.support.stand_in_livekit import StandInLiveKit
from tests.support.stand_in_worker import agent_in

RELEASES = sorted(file.parent for file in Path(__file__).with_name("released").glob("*/answers.json"))


def as_released(now: Any, then: Any) -> Any:
    """`now`, without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_released(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request) -> Path:
    return request.param


@pytest.fixture
def then(release) -> dict:
    return json.loads((release / "answers.json").read_text("utf-8"))


@pytest.fixture(params=["data folder", "backup"])
async def door(request, release, then, tmp_path, monkeypatch):
    """Today's token server on what the release left. Its only key is the stored one."""
    age = datetime.now(UTC) - datetime.fromisoformat(then["made_at"])
    door = FrontDoor(tmp_path, ROOMTONE_API_KEY=None, ROOMTONE_RETENTION_DAYS=str(max(age.days, 0) + 30))
    if request.param == "backup":
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("ROOMTONE_DATA_DIR", str(door.settings.data_dir))
        assert run(["restore", str(release / "backup.tar.gz")]) == 0
    else:
        with tarfile.open(release / "data-folder.tar.gz") as folder:
            folder.extractall(tmp_path, filter="data")
    async with door:
        yield door


async def test_everything_is_there_and_still_is_after_a_restart(door, then):
    for _ in range(2):
        for name in ("devices", "rooms", "timers", "lists", "memories"):
            now = (await door.api("GET", f"/api/{name}"))[name]
            assert as_released(now, then[name]) == then[name]
        for room, events in then["events"].items():
            assert as_released(await door.events(quote(room)), events) == events
        await door.stop()
        await door.start()


async def test_phones_still_trust_the_box_and_are_still_paired(door, then):
    trust = ssl.create_default_context(cadata=then["ca"])
    roles = {}

    for name, cookie in then["cookies"].items():
        origin = door.https_url if cookie["Cookie"].startswith("__Host-") else door.url
        me = await door.request("GET", f"{origin}/api/me", headers=cookie, ssl=trust)
        roles[name] = (me.json["device"]["name"], me.json["role"]) if me.status == 200 else me.status

    paired = {device["name"]: (device["name"], device["role"]) for device in then["devices"]}
    assert roles == paired | {"Revoked": 401}
    assert (await door.request("GET", f"{door.https_url}/ca.crt", ssl=trust)).body.decode() == then["ca"]
    assert asdict(door.keys) == then["keys"]


async def test_an_agent_is_given_the_conversation_and_the_time_zone(door, then):
    said = [event for event in then["events"]["kitchen"] if event["type"] in ("heard", "replied", "context")]

    async with agent_in(door, "kitchen") as job:
        assert [(each.id, each.text) for each in job.welcome.history] == [(e["id"], e["text"]) for e in said]
        assert job.welcome.setup.time_zone == "Europe/Lisbon"


async def test_an_agent_that_was_sent_out_stays_out(door):
    async with StandInLiveKit(door).serving() as livekit:
        await livekit.enter("home")

        assert (await door.room("home"))["dismissed"]


async def test_what_was_stored_can_be_changed_and_history_goes_on_from_its_end(door, then):
    pasta = next(timer for timer in then["timers"] if timer["label"] == "pasta")
    milk = then["lists"]["shopping"][0]
    last = max(event["offset"] for events in then["events"].values() for event in events)

    assert (await door.api("PATCH", f"/api/lists/shopping/{milk['id']}", {"done": True}))["text"] == "milk"
    await door.api("DELETE", f"/api/memories/{then['memories'][0]['id']}")
    await door.api("DELETE", f"/api/rooms/kitchen/timers/{pasta['id']}")

    (cancelled,) = await door.events("kitchen", f"after={last}")
    assert (cancelled["action"], as_released(cancelled["timer"], pasta)) == ("cancelled", pasta)


def test_the_first_release_has_events_of_every_type_and_each_can_still_be_read():
    then = json.loads((Path(__file__).with_name("released") / "cc5c9d6/answers.json").read_text("utf-8"))
    types = {EVENT.validate_python(event).type for events in then["events"].values() for event in events}
    assert types == {
        *("heard", "ignored", "replied", "interrupted", "tool", "shown"),
        *("context", "timer", "provider", "fault", "cleared"),
    }
