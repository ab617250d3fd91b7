import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.waiting import until
from token_server.timing.clock import Clock


@pytest.fixture
def settings():
    return {"ROOMTONE_UNITS": "metric"}


@pytest.mark.slow
async def test_home_assistant_is_tried_saved_kept_and_its_token_never_shown_or_sent_elsewhere(ha, door, say):
    async def refused(**values) -> str:
        return (await door.request("PATCH", "/api/setup/home", values)).json["error"]["message"]

    assert "refuses the token" in await refused(ha_url=ha.url, ha_token="wrong-token")
    assert "administrator" in await refused(ha_url=ha.url, ha_token=ha.tokens["user"])
    assert "not Home Assistant" in await refused(ha_url=door.url, ha_token="any-token")
    assert "not connected" in await say("Is the front door locked?")

    saved = await door.api("PATCH", "/api/setup/home", {"ha_url": ha.url, "ha_token": ha.tokens["admin"]})
    assert "entities" in saved["found"] and ha.tokens["admin"] not in str(saved)
    assert "both an address and a token" in await refused(ha_url=door.url)
    await door.stop()
    door.setup = None
    await door.start()
    await until(lambda: door.setup and door.setup.home_version, "the catalogue")
    assert (await say("Is the front door locked?")).startswith("The front door is")
    assert (await door.api("POST", "/api/setup/trials"))["trials"]["home"][0] == "ok"


@pytest.mark.slow
async def test_a_refused_token_costs_one_sentence(ha, door, say):
    await door.stop()
    door.settings = type(door.settings).model_validate(
        door.variables | ha.variables | {"ROOMTONE_HA_TOKEN": "revoked-token"}
    )
    await door.start()

    async def is_named() -> bool:
        return "refuses the token" in str((await door.api("GET", "/api/status"))["warnings"])

    await until(is_named, "the warning")
    assert "refuses my token" in await say("Turn on the lamp.")


async def test_the_environment_wins_and_nothing_can_start_a_program(door):
    assert (await door.api("GET", "/api/setup"))["settings"]["units"] == {
        "value": "metric",
        "is_set": True,
        "is_fixed": True,
    }
    assert await door.refusal("PATCH", "/api/setup/household", {"units": "imperial"}) == (409, "fixed")
    for part, values in (
        ("mcp", {"mcp_file": "/etc/x"}),
        ("plugins", {"plugins": "."}),
        ("mcp", {"mcp_url": "file:///bin/sh"}),
    ):
        assert await door.refusal("PATCH", f"/api/setup/{part}", values) == (400, "bad_request")
    assert await door.refusal("GET", "/api/setup", headers=await door.pair()) == (403, "forbidden")


async def test_a_members_key_is_made_and_revoked(door):
    made = await door.api("POST", "/api/keys", {"name": "Doorbell"})
    program = {"Authorization": f"Bearer {made['key']}"}
    await door.api("POST", "/api/lists/shopping", {"text": "bulbs"}, headers=program)
    assert await door.refusal("POST", "/api/keys", {"name": "More"}, headers=program) == (403, "forbidden")
    assert made["key"] not in str(await door.api("GET", "/api/devices"))
    await door.api("DELETE", f"/api/devices/{made['id']}")
    assert await door.refusal("GET", "/api/lists", headers=program) == (401, "wrong_key")


async def test_a_timed_routine_runs_once_across_a_restart(door, monkeypatch):
    now, asked = datetime(2027, 1, 4, 6, 59, tzinfo=UTC), []

    async def ask(_, room, turn):
        asked.append((room, turn.text, turn.asker))

    monkeypatch.setattr(Clock, "now", lambda _: now)
    monkeypatch.setattr("token_server.turns.ask", ask)
    monkeypatch.setattr("token_server.routines.LOOK_EVERY_S", 0.01)
    for phrase, day in (("Up", 0), ("Weekend", 5)):
        await door.api(
            "POST",
            "/api/routines",
            {"phrase": phrase, "steps": ["What time is it?"], "at": "07:00", "days": [day], "room": "home"},
        )

    now += timedelta(seconds=90)
    await until(lambda: asked, "the routine")
    await door.stop()
    await door.start()
    await asyncio.sleep(0.2)
    assert asked == [("home", "Up", "key")]
