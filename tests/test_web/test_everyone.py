"""Accessibility, the themes, the layouts, and the page at rest."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.async_api import expect

from roomtone.events import Fault, Heard, Ignored, Replied, Shown, Source, Tool
from tests.support.browser import DESKTOP, PHONE_ON_ITS_SIDE, TABLET
from tests.support.seeding import numbered_turns, seed

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PANELS = ("When it answers", "Why didn’t it answer?", "Voice and language", "Persona", "Back ends", "History")
PANELS += ("Sound", "Display", "Check this device", "Lists", "Memories", "The box")
PAST = (
    Heard(text="What is this?", speaker="Ada", with_image=True),
    Replied(text="It looks like a", spoken="It looks like a", interrupted=True),
    Fault(code="model", message="The model did not answer.", remedy="Start it."),
    Ignored(reason="not_named", speaker="Ada", scores={"name": 0.4}),
    Tool(name="web_search", status="failed", arguments={"query": "tides"}, result="It is down."),
    Shown(data=[{"tide": "high"}], sources=[Source(title="Tides", url="https://example.org/")]),
    Tool(name="unlock", status="awaiting", question="Unlock the door?"),
)
SERIOUS = """async (only) => (await axe.run({ preload: false, resultTypes: ["violations"], ...only }))
  .violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
# A radio button or a switch is tapped by its whole label.
TOO_SMALL = """() => [...(document.querySelector("dialog[open]") ?? document)
    .querySelectorAll("button, input, select, textarea, summary, a.button")]
  .filter((control) => control.checkVisibility())
  .map((control) => (control.matches("[type=radio], [type=checkbox]") ? control.closest("label") : control))
  .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
  .map((target) => target.outerHTML)"""
RUNNING = "document.getAnimations().filter((animation) => animation.playState === 'running').length"


async def audit(screen) -> None:
    """In both themes. They differ only in colour, so the second needs only the rules about that."""
    if not await screen.page.evaluate("'axe' in window"):
        await screen.page.evaluate(AXE.read_text())
    for theme, only in (("dark", {}), ("light", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        await screen.page.evaluate("theme => { document.documentElement.dataset.theme = theme; }", theme)
        assert await screen.page.evaluate(SERIOUS, only) == []
    assert await screen.page.evaluate(TOO_SMALL) == []


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: run `npm ci`")
async def test_axe_finds_nothing_serious_and_every_target_is_44_px(house, browser, room, bare_household):
    screen = await browser.paired(house, room, role="owner", color_scheme="dark")
    page = screen.page
    fresh = {"at": datetime.now(UTC)}
    seed(house, room, [event.model_copy(update=fresh | {"id": f"{room}-{event.id}"}) for event in PAST])
    await house.api("PATCH", f"/api/rooms/{room}", {"attention": "wake"})
    await house.api("POST", f"/api/rooms/{room}/timers", {"seconds": 900})
    await house.api("POST", "/api/lists/shopping", {"text": "saffron"})
    await house.api("POST", "/api/memories", {"text": "The ladder is in the shed"})
    await page.reload()
    await expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    await expect(screen.bubbles()).to_have_count(3)
    await audit(screen)

    await screen.join("resting")
    await screen.says("Unlock the door?")
    await screen.tap("Camera", "Mute")
    await screen.says("Camera on")
    await audit(screen)
    await screen.tap("Camera")
    await house.api("DELETE", f"/api/rooms/{room}/agent")
    await screen.shows("fault")
    await audit(screen)
    await screen.tap("Hang up")

    await page.locator("#open-rooms").click()
    await screen.tap("More for Home")
    await audit(screen)
    await screen.tap("Close", "Settings")
    await audit(screen)
    for panel in PANELS:
        await page.get_by_role("dialog").get_by_role("button", name=panel, exact=True).click()
        await expect(page.locator(".panel > *").first).to_be_visible()
        await audit(screen)
        await screen.tap("Back")
    await screen.tap("Devices", "Show a pairing code")
    await screen.says("It works once")
    await audit(screen)
    await screen.tap("Back", "Display", "Show the clock now")
    await audit(screen)

    await page.context.clear_cookies()
    await page.reload()
    await screen.says("Welcome to roomtone")
    await audit(screen)
    screen.own_origins = 2  # The guide's job is to probe the box's other one.
    await page.goto(f"{house.url}/trust.html")
    await screen.says("Trust your box")
    await audit(screen)


async def test_the_controls_are_in_sight_at_every_size(screen, house, room, bare_household):
    seed(house, room, numbered_turns(20))
    for seconds in (600, 700, 800):
        await house.api("POST", f"/api/rooms/{room}/timers", {"seconds": seconds})
    await screen.page.reload()
    await screen.join()
    await expect(screen.bubbles()).to_have_count(40)
    sizes = [size["viewport"] for size in (PHONE_ON_ITS_SIDE, TABLET, DESKTOP)] + [
        {"width": 320, "height": 568}
    ]
    for size in sizes:
        await screen.page.set_viewport_size(size)
        for control in ("#orb", "#phase", "#draft", "#mute", "#hold", "#hang-up", "#open-settings"):
            await expect(screen.page.locator(control)).to_be_in_viewport(ratio=0.99)
        await expect(screen.bubbles().last).to_be_in_viewport()
    await screen.tap("Enlarge the conversation")
    await expect(screen.button("Hang up")).to_be_in_viewport(ratio=0.99)


async def test_a_quiet_room_draws_nothing_and_reduced_motion_stills_the_orb(screen, llm):
    page = screen.page
    await page.emulate_media(reduced_motion="no-preference")
    await screen.join()
    await screen.until(f"{RUNNING} === 0")
    await page.evaluate("""() => {
      window.changes = 0;
      const all = { subtree: true, childList: true, attributes: true, characterData: true };
      const count = (records) => { changes += records.length; };
      new MutationObserver(count).observe(document.getElementById("room"), all);
    }""")
    await asyncio.sleep(1)
    assert await page.evaluate("changes") == 0

    llm.first_token_s = 5
    await screen.type("Think about it")
    await screen.shows("thinking")
    assert await page.evaluate(RUNNING) > 0
    await page.emulate_media(reduced_motion="reduce")
    await screen.until(f"{RUNNING} === 0")
    await expect(screen.button("Interrupt")).to_have_attribute("aria-disabled", "false")


async def test_a_wall_tablet_dims_to_a_clock_and_a_turn_wakes_it(screen, house, room):
    page = screen.page
    await page.clock.install(time="2030-01-02T07:40:10")
    await screen.tap("Settings", "Display")
    await page.get_by_label("Dark").check()
    await page.get_by_label("Dim when quiet").check()
    await screen.tap("Close")

    await page.clock.fast_forward("01:01")

    await expect(page.get_by_role("dialog", name="Clock")).to_contain_text("7:41")
    await screen.says("Not listening")
    await house.ask(room, "Good morning")
    await expect(page.get_by_role("dialog", name="Clock")).to_be_hidden()
    await page.reload()
    await expect(page.locator("html")).to_have_attribute("data-theme", "dark")
