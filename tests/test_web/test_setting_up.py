"""Connections, routines, keys and repeats, as the owner sets them from a phone."""

import pytest
from playwright.async_api import expect


@pytest.fixture
async def owner(house, browser, room):
    return await browser.paired(house, room, role="owner")


async def test_a_suggestion_is_asked_and_what_is_missing_leads_to_its_setup(owner, llm):
    await owner.tap("What’s 15% of 80?")
    await owner.says("12")
    await expect(owner.button("What can you do?")).to_be_hidden()

    await owner.type("Turn on the lights")
    await owner.says("not connected")
    await owner.tap("Connect Home Assistant")
    await owner.page.get_by_label("Address").fill(llm.url)
    await owner.page.get_by_label("Token").fill("not-a-real-token")
    await owner.tap("Try and save")

    await owner.says("Nothing was saved")
    await expect(owner.page.get_by_label("Address")).to_have_value(llm.url)
    await owner.tap("Close", "Settings", "Connections")
    await owner.says("Each is tried")
    await owner.page.get_by_role("button", name="Model server").click()
    await expect(owner.page.get_by_label("Address (fixed by the box’s environment)")).to_be_disabled()


async def test_a_routine_is_made_run_and_deleted(owner, house, room):
    await owner.tap("Settings", "Routines", "New routine")
    await owner.page.get_by_label("When somebody says").fill("Do the sums")
    await owner.page.get_by_label("Do these").fill("What is 6 times 7?\n\nWhat is half of 9?")
    await owner.double_tap("Save")
    await expect(owner.button("Edit Do the sums")).to_have_count(1)

    answer = await house.ask(room, "Do the sums.")
    assert answer["skill"] == "routine" and "42" in answer["reply"] and "4.5" in answer["reply"]

    await owner.tap("Delete", "Really delete?")
    await expect(owner.button("Edit Do the sums")).to_have_count(0)
    assert (await house.api("GET", "/api/routines"))["routines"] == []


async def test_an_alarm_is_repeated_skipped_and_paused(owner, house, room, bare_household):
    async def alarm() -> dict:
        return (await house.api("GET", "/api/timers"))["timers"][0]

    await house.ask(room, "Wake me at 6:30 am every day.")
    first = await alarm()
    await owner.page.locator(".opener", has_text="Every day").click()
    await owner.tap("Skip the next one")
    await owner.says("Skipped once")
    assert (await alarm())["due"] > first["due"]

    for day in ("Sat", "Sun"):
        await owner.page.get_by_label(day, exact=True).uncheck()
    await owner.tap("Repeat on these days")
    await owner.says("Weekdays")
    await owner.tap("Pause")
    await expect(owner.button("Resume")).to_be_visible()
    assert ((await alarm())["repeat"], (await alarm())["paused"]) == (
        "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
        True,
    )


async def test_a_programs_key_is_shown_once(owner, house):
    await owner.tap("Settings", "Devices")
    await owner.page.get_by_label("The program’s name").fill("Doorbell")
    await owner.tap("Make key")
    key = await owner.page.locator("code.key").inner_text()

    assert (await house.api("GET", "/api/me", headers={"Authorization": f"Bearer {key}"}))["role"] == "member"
    await owner.tap("Back", "Devices")
    await owner.says("Doorbell")
    await expect(owner.page.locator("code.key")).to_have_count(0)
