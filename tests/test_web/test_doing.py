"""Timers, lists, memories, and what tools do and show."""

import base64
import io
import re
from datetime import UTC, datetime, timedelta

from PIL import Image
from playwright.async_api import expect

from roomtone.events import Heard, Ignored, Shown, Source, Tool
from tests.support.seeding import seed

MARKUP = "<b>hi</b>"
WATCH_CALLS = """() => {
  const { prototype } = LivekitClient.LocalParticipant;
  const { performRpc } = prototype;
  window.calls = [];
  prototype.performRpc = function (call) {
    calls.push([call.method, JSON.parse(call.payload)]);
    return performRpc.call(this, call);
  };
}"""


async def test_timers_count_down_by_the_box_and_are_cancelled_or_stopped_by_a_tap(
    screen, house, room, llm, bare_household
):
    page = screen.page
    await page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=47))
    await screen.join()

    await screen.type("Set a pasta timer for ten minutes")

    left = page.get_by_role("timer")
    await expect(left).to_have_text(re.compile(r"^9:[345]\d$"))
    await expect(left).not_to_have_text(await left.inner_text())
    await expect(page.locator(".activity.done")).to_contain_text("timer")
    await screen.tap("Cancel Pasta")
    await expect(left).to_have_count(0)
    assert (await house.api("GET", f"/api/rooms/{room}/timers"))["timers"] == []

    await house.api("POST", f"/api/rooms/{room}/timers", {"label": "eggs", "seconds": 1})
    await expect(page.locator("#ringing")).to_contain_text("Eggs")
    await screen.tap("Stop")
    await expect(page.locator("#ringing")).to_be_hidden()
    await screen.shows("listening")

    # It is obeyed in silence, which must not look like a message that was lost.
    await screen.type("Stop")
    await expect(page.locator(".bubble.person.partial")).to_have_count(0)
    await expect(page.get_by_label("Message")).to_have_value("")
    assert "fault" not in await screen.phases()
    assert llm.requests == []


async def test_lists_and_memories_are_shared_and_can_be_edited(screen, house, bare_household):
    page = screen.page

    async def enter(label: str, text: str) -> None:
        await page.get_by_label(label, exact=True).fill(text)
        await page.keyboard.press("Enter")

    await screen.tap("Lists")
    await page.get_by_role("combobox", name="List").select_option(label="A new list")
    await page.get_by_label("Name of the list").fill("no/slashes")
    await enter("Add an item", MARKUP)
    await screen.says(re.compile("letters"))
    await expect(page.get_by_label("Add an item")).to_have_value(MARKUP)
    await page.get_by_label("Name of the list").fill("Mia’s BBQ")
    await screen.tap("Add")
    await page.get_by_role("checkbox", name=MARKUP).check()
    await house.api("POST", "/api/lists/mias-bbq", {"text": "tnet"})
    await screen.tap("Edit tnet")
    await enter("Item", "tent")
    await expect(page.get_by_role("checkbox", name="tent")).to_be_visible()

    items = (await house.api("GET", "/api/lists"))["lists"]["mias-bbq"]
    assert [(item["text"], item["done"]) for item in items] == [(MARKUP, True), ("tent", False)]
    await expect(page.locator("option:checked")).to_have_text("Mia’s BBQ")
    await screen.tap("Remove tent")
    await expect(page.get_by_role("checkbox")).to_have_count(1)
    await screen.tap("Clear this list", "Clear it for everyone?")
    await screen.says("Nothing here yet")

    await screen.tap("Close", "Settings", "Memories")
    await enter("Something to remember", "The kayak is blue")
    memory = page.locator(".row", has_text="The kayak is blue")
    await memory.get_by_role("button", name="Forget").click()
    await screen.tap("Really forget?")
    await expect(memory).to_have_count(0)
    assert "kayak" not in str(await house.api("GET", "/api/memories"))


async def test_what_tools_show_is_safe_and_is_found_behind_a_day_of_television(screen, house, room):
    page = screen.page
    file = io.BytesIO()
    Image.new("RGB", (64, 48), "blue").save(file, "PNG")  # Other tests search the store for a JPEG.
    picture = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    sources = [
        Source(title=MARKUP, url="https://example.org/a"),
        Source(title="Bad", url="javascript:void 0"),
    ]
    long_ago = datetime.now(UTC) - timedelta(hours=2)
    past = [
        Heard(text="Show me", speaker="Ada"),
        Tool(name="unlock", status="awaiting", question="Unlock the door?", at=long_ago),
        Tool(name="web_search", status="done", arguments={"query": "tides"}, result=MARKUP),
        Shown(title="Radar", image=picture, data=[{"hour": 9, "rain_mm": 0}, {"hour": MARKUP}]),
        Shown(image="https://example.org/track.png", sources=sources),
    ]
    seed(house, room, [*past, *(Ignored(reason="not_named") for _ in range(3000))])
    asked_before = len(screen.requests)
    await page.reload()

    await expect(screen.bubbles()).to_have_text(["Show me"])
    await screen.until("document.querySelector('img[alt=Radar]').naturalWidth === 64")
    await expect(page.locator(".shown").locator("th, td")).to_have_text(
        ["Hour", "Rain mm", "9", "0", MARKUP, "–"]
    )
    await expect(page.locator(".shown a")).to_have_attribute("href", "https://example.org/a")
    await screen.says("Unlock · Not answered")
    await page.get_by_text("Web search").click()
    await screen.says("tides")
    await expect(page.locator("#bubbles b")).to_have_count(0)
    assert sum("/events?" in url for url in screen.requests[asked_before:]) < 10


async def test_a_job_is_in_sight_until_it_ends_and_a_tapped_yes_names_its_call(screen, house, room, llm):
    task = "Compare three dishwashers"
    llm.will_call("hand_off", {"task": task}, when="Look into")
    llm.will_stream("The second one.", when=task, delay_s=3)
    await screen.join()
    # The shared box has no tool that needs a yes, so its agent will refuse the answer to this one.
    seed(house, room, [Tool(call_id="c1", name="unlock", status="awaiting", arguments={"door": "front"})])

    await screen.type("Look into that for me")

    await expect(screen.page.locator(".job")).to_contain_text(task)
    await expect(screen.page.locator(".job")).to_have_count(0)
    await expect(screen.page.locator(".activity.done")).to_have_count(2)

    await expect(screen.page.get_by_role("group", name="Needs your yes")).to_contain_text("Doorfront")
    await screen.page.evaluate(WATCH_CALLS)
    await screen.tap("Yes")
    await screen.says("did not take that answer")
    assert await screen.page.evaluate("calls") == [["roomtone.confirm", {"call_id": "c1", "yes": True}]]
