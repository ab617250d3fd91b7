"""A box that lets guests in: what a guest, a limited room and a revoked device see, and whose yes counts."""

import json
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from tests.support.house import House
from tests.support.mcp_servers import script_of
from tests.support.waiting import until

pytestmark = pytest.mark.slow

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_4 like Mac OS X) Version/18.4 Safari/604.1"


@pytest.fixture(scope="module")
async def box(llm):
    box = House(llm, ROOMTONE_ACCESS="open", ROOMTONE_TIME_ZONE="Europe/Lisbon")
    files = {"command": "node", "args": [await script_of("filesystem"), "."], "allowedTools": ["write_file"]}
    (box.folder / "mcp.json").write_text(json.dumps({"mcpServers": {"files": files}}))
    async with box:
        yield box


async def link_for(box, role: str) -> str:
    return f"{box.url}/#{(await box.api('POST', '/api/pairing-codes', {'role': role}))['code']}"


async def test_a_revoked_device_leaves_its_call_and_keeps_nothing_on_its_screen(box, browser, room):
    screen = await browser.paired(box, room, room)
    await box.ask(room, "The safe is behind the picture")
    await screen.join()
    await screen.says("behind the picture")
    [device] = [one for one in (await box.api("GET", "/api/devices"))["devices"] if one["name"] == room]

    await box.api("DELETE", f"/api/devices/{device['id']}")

    await screen.says("This device is no longer paired")
    assert await screen.live_tracks("audio") == 0
    assert "behind the picture" not in await screen.page.content()
    await screen.page.reload()
    await screen.until("'LivekitClient' in window")
    assert await screen.phases() == ["idle"]
    assert sum(url.endswith("/api/token") for url in screen.requests) == 1


async def test_a_limited_room_makes_a_guest_of_the_device_that_stays_there(box, browser, room):
    title = f"Mia’s & Jo's {room}"
    tablet = await browser.device()
    await tablet.page.goto(await link_for(box, "member"))
    await tablet.page.get_by_label("Your name").fill("Mia")
    await tablet.page.get_by_label("Room", exact=True).fill(title)
    await tablet.page.get_by_label("Stays in this room").check()
    await tablet.tap("Pair this device")
    await expect(tablet.page.locator("#room-title")).to_have_text(title)
    await tablet.type("Where are the presents?")
    await expect(tablet.bubbles()).to_have_count(2)

    owner = await browser.paired(box, "home", role="owner")
    await owner.tap("Home", f"More for {title}")
    await owner.page.get_by_role("switch", name="Limit this room").check()
    await owner.says("Limited")

    await expect(tablet.button("Lists")).to_be_hidden()
    await expect(tablet.bubbles()).to_have_count(0)
    await tablet.tap("Settings")
    await tablet.says("The owner has limited this room")
    await tablet.tap("Close")
    await box.api("POST", f"/api/rooms/mias-and-jos-{room}/timers", {"label": "cake", "seconds": 500})
    await tablet.type("Set a sand timer for ten minutes")
    await expect(tablet.page.locator("#under-way bdi")).to_have_text(["Sand"])
    await tablet.tap("Cancel Sand")
    await expect(tablet.page.get_by_role("timer")).to_have_count(0)


async def test_a_yes_outside_a_call_outlasts_the_agent_and_runs_its_tool_once(box, browser, room, llm):
    async def has_left() -> bool:
        return not (await box.api("GET", f"/api/rooms/{room}"))["agent"]

    llm.will_call("write_file", {"path": "note.txt", "content": "leeks"}, when="leeks")
    screen = await browser.paired(box, room)
    await screen.type("Put leeks in a file.")
    await expect(screen.page.get_by_role("group", name="Needs your yes")).to_contain_text("leeks")
    await until(has_left, "the agent to leave", 45, every_s=0.3)
    await screen.page.reload()

    await screen.double_tap("Yes")

    await expect(screen.page.locator(".activity.done")).to_have_count(1)
    assert (box.folder / "note.txt").read_text() == "leeks"
    assert len(await box.events(room, "tool", status="done")) == 1


async def test_devices_are_told_apart_renamed_and_promoted_and_one_abroad_is_given_the_zone(
    box, browser, room
):
    phone = await browser.device(user_agent=IPHONE, timezone_id="Asia/Tokyo", locale="en-GB")
    page = phone.page
    await page.goto(await link_for(box, "member"))
    await page.get_by_label("Your name").fill("Noor")
    await page.get_by_label("Room", exact=True).fill(room)
    await phone.tap("Pair this device")
    await expect(phone.button("Start talking")).to_be_visible()
    await box.pair("Noor")
    due = datetime.now(ZoneInfo("Europe/Lisbon")).replace(hour=19, minute=30) + timedelta(days=2)
    await box.api("POST", f"/api/rooms/{room}/timers", {"kind": "alarm", "due": due.isoformat()})
    await expect(page.get_by_role("timer")).to_have_text(re.compile("19:30 WES?T"))

    await page.goto(await link_for(box, "owner"))

    await phone.says("This device is now an owner’s")
    await phone.tap("Settings", "Devices", "Rename Noor · iPhone")
    await page.get_by_label("Device", exact=True).fill("Work phone")
    await phone.tap("Save: Device")
    await phone.says("Saved")
    await phone.tap("Back")
    await expect(page.locator(".row", has_text="Noor")).to_have_text(
        [re.compile("^Noor · Work phoneOwner · this device"), re.compile("^NoorMember")]
    )
