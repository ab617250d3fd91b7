"""A device that stays in a room: what it shows of when it listens, and why it did not answer."""

import pytest
from playwright.async_api import expect

from tests.support.recordings import synthesise
from tests.support.waiting import until

# One look at all of it, since the window does not wait for a slow test.
WINDOW_CLOSING = """() => {
  const ring = getComputedStyle(document.querySelector(".orb-ring circle"));
  const hint = document.getElementById("phase-detail").innerText;
  const running = ring.visibility === "visible" && parseFloat(ring.strokeDashoffset) > 0;
  return running && hint.includes("No need to say");
}"""


@pytest.mark.real_time_sound
async def test_a_device_that_stays_waits_for_the_name_and_tells_why_it_did_not_answer(
    house, browser, room, llm
):
    llm.responder = lambda body: "Very old."
    screen = await browser.device()
    page = screen.page
    code = (await house.api("POST", "/api/pairing-codes", {"role": "member"}))["code"]
    await page.goto(f"{house.url}/#{code}")
    await page.get_by_label("Your name").fill("Ada")
    await page.get_by_label("Room", exact=True).fill(room)
    await page.get_by_label("Stays in this room").check()
    await screen.tap("Pair this device")
    await screen.join("resting")
    await screen.says("Say “Juniper”")

    await screen.speak("how-old-is-the-brooklyn-bridge")

    await screen.tap("Why didn’t it answer?")
    decision = page.locator(".decision").first
    await expect(decision).to_contain_text("It didn’t hear its name")
    await expect(decision).to_contain_text("Start or end with “Juniper”")
    await expect(decision).to_contain_text("Name match")
    assert "Brooklyn" not in await page.content()
    assert not {"hearing", "thinking", "fault"} & set(await screen.phases())

    await screen.tap("Change when it answers")
    await expect(page.get_by_role("radio", name="When named")).to_be_checked()
    await expect(page.get_by_label("This device stays in this room")).to_be_checked()
    await page.get_by_role("slider", name="Follow-up").fill("3")
    await page.get_by_label("Chime when it stops listening").click()
    await screen.tap("Close")

    async def saved() -> bool:
        settings = await house.api("GET", f"/api/rooms/{room}")
        return (settings["follow_up_s"], settings["wake_chime"], settings["closing_chime"]) == (
            3,
            True,
            False,
        )

    await until(saved, "the room's settings")

    await screen.speak(synthesise("Juniper, how old is the moon?"))

    await screen.until(WINDOW_CLOSING)
    await screen.shows("resting")
    await expect(page.locator(".orb-ring")).to_be_hidden()
    await expect(screen.bubbles("assistant")).to_have_text(["Very old."])

    # A restarted app has lost its tab's storage. It carries on, unless somebody had hung up.
    await page.evaluate("sessionStorage.clear()")
    await page.reload()
    await screen.shows("resting")
    await screen.tap("Hang up")
    await page.evaluate("sessionStorage.clear()")
    await page.reload()
    await screen.until("'LivekitClient' in window")
    assert await screen.phases() == ["idle"]
