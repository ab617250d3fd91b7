"""A reminder reaches its person, at a time that they read rightly."""

import re
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from roomtone.events import TimerChanged
from tests.support.seeding import seed


async def test_a_page_outside_a_call_rings_until_it_is_stopped(screen, house, room):
    page = screen.page
    await screen.tap("Settings")
    await screen.start_listening()
    due = (datetime.now(UTC) + timedelta(seconds=2)).isoformat()
    for label in ("call Mum", "bins"):
        await house.api("POST", f"/api/rooms/{room}/timers", {"kind": "reminder", "label": label, "due": due})
    await house.api("POST", f"/api/rooms/{room}-other/timers", {"label": "not mine", "seconds": 1})

    # The open sheet hides neither the banner nor what a screen reader is told.
    await expect(page.locator("#sheet #ringing-name")).to_have_text(
        re.compile("^(Call Mum|Bins), (Call Mum|Bins)$")
    )
    await expect(page.locator("#sheet #announcer")).to_contain_text(re.compile("Ringing: .*Call Mum"))
    await screen.wait_for_sound()
    await screen.double_tap("Stop")

    await expect(page.locator("#ringing")).to_be_hidden()
    await expect(page.locator("audio")).to_have_count(0)
    await expect(page.get_by_role("dialog")).to_be_visible()
    await house.wait_for_event(room, "timer", action="rang", count=2)
    assert [timer["label"] for timer in (await house.api("GET", "/api/timers"))["timers"]] == ["not mine"]


async def test_a_timer_rings_on_the_device_that_set_it_even_with_the_box_away(screen, house, room):
    page = screen.page
    await screen.type("Set a pasta timer for ten minutes")
    await expect(page.get_by_role("timer")).to_have_count(1)
    await page.clock.install()
    await page.goto(f"{house.url}/?room=home")
    await screen.says("Pasta · Room")
    await screen.says("Tap anywhere, so that timers can ring aloud")
    [timer] = (await house.api("GET", "/api/timers"))["timers"]

    await page.context.set_offline(True)
    await page.clock.fast_forward("10:01")
    await expect(page.locator("#ringing")).to_contain_text("Pasta")
    await screen.tap("Stop")
    await expect(page.locator("#ringing")).to_be_hidden()

    async with page.expect_request("**/api/timers/stop") as told:
        await page.context.set_offline(False)
    assert (await told.value).post_data_json == {"ids": [timer["id"]]}


async def test_a_reminder_that_was_heard_elsewhere_leaves_a_line(screen, house, room):
    body = {"kind": "reminder", "label": "call Mum", "seconds": 600}
    timer = await house.api("POST", f"/api/rooms/{room}/timers", body)
    seed(house, room, [TimerChanged(action="rang", timer=timer, heard_in=["home"])])

    await screen.page.reload()

    await expect(screen.bubbles()).to_have_text(
        ["The reminder “call Mum” was not heard here. It rang in Home."]
    )
