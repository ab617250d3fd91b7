"""A finger is not exact: it taps twice, and takes a moment to arrive. The page does what was meant."""

from playwright.async_api import expect

from roomtone.events import Tool
from tests.support.browser import PHONE, PHONE_ON_ITS_SIDE
from tests.support.seeding import numbered_turns, seed

SLOW_DOUBLE_TAP_S = 0.7
ANSWERS_SENT = """() => {
  window.answers = [];
  LivekitClient.LocalParticipant.prototype.performRpc = async ({ payload }) => {
    answers.push(JSON.parse(payload));
  };
}"""


async def items_of(house, name: str = "shopping") -> list[tuple[str, bool]]:
    items = (await house.api("GET", "/api/lists"))["lists"].get(name, [])
    return [(item["text"], item["done"]) for item in items]


async def test_a_double_tap_in_a_call_acts_once_and_back_only_closes_the_sheet(screen):
    page = screen.page
    await screen.double_tap("Start talking")
    await screen.shows("listening")
    await screen.double_tap("Mute")
    await screen.shows("muted")

    await screen.tap("Settings")
    await screen.double_tap(page.get_by_role("dialog").get_by_role("button", name="Sound"))
    await expect(page.get_by_role("slider", name="Volume")).to_have_value("1")
    await expect(page.get_by_role("slider", name="Loudness")).to_have_value("1")
    await page.evaluate("history.back()")
    await expect(page.get_by_role("dialog")).to_be_hidden()
    await screen.shows("muted")

    captures = await page.evaluate("instruments.tracks.length")
    await screen.double_tap("Hang up")
    await screen.shows("idle")
    assert await page.evaluate("instruments.tracks.length") == captures

    await screen.join()
    await screen.button("Hang up").focus()
    await page.keyboard.press("Enter")
    await page.keyboard.press("Enter")
    await screen.shows("idle")
    assert await screen.live_tracks("audio") == 0


async def test_a_double_tap_changes_one_item_and_rows_hold_still(screen, house, bare_household):
    page = screen.page
    ids = {}
    for text in ("milk", "eggs", "bread", "tea"):
        ids[text] = (await house.api("POST", "/api/lists/shopping", {"text": text}))["id"]
    await screen.tap("Lists")
    place = await screen.button("Remove tea").bounding_box()

    await screen.double_tap(page.get_by_text("tea", exact=True))
    await screen.double_tap(page.get_by_text("eggs", exact=True), late_s=1)
    await screen.double_tap("Remove milk", SLOW_DOUBLE_TAP_S)
    await house.api("DELETE", f"/api/lists/shopping/{ids['bread']}")
    await house.api("POST", "/api/lists/shopping", {"text": "jam"})

    await screen.says("jam")
    assert await screen.button("Remove tea").bounding_box() == place
    assert await items_of(house) == [("eggs", True), ("tea", True), ("jam", False)]

    await screen.double_tap("Clear this list")
    await expect(screen.button("Clear it for everyone?")).to_be_visible()
    assert len(await items_of(house)) == 3


async def test_a_double_tap_passes_no_confirmation_and_cancels_one_timer(house, browser, room):
    screen = await browser.paired(house, room, role="owner")
    page = screen.page
    await house.pair(room)
    seed(house, room, numbered_turns(1))
    for label, seconds in (("rice", 600), ("peas", 700)):
        await house.api("POST", f"/api/rooms/{room}/timers", {"label": label, "seconds": seconds})
    await expect(page.get_by_role("timer")).to_have_count(2)

    await screen.double_tap("Cancel Rice")
    await screen.tap("Settings", "History")
    await screen.double_tap("Clear the history")
    await expect(screen.button("Clear it for everyone?")).to_be_visible()
    await screen.tap("Back", "Devices")
    await screen.double_tap(page.locator(".row", has_text=room).get_by_role("button", name="Revoke"))
    await expect(screen.button("Really revoke?")).to_be_visible()

    assert [timer["label"] for timer in (await house.api("GET", "/api/timers"))["timers"]] == ["peas"]
    assert await house.events(room, "heard")
    assert room in [device["name"] for device in (await house.api("GET", "/api/devices"))["devices"]]


async def test_yes_and_no_are_always_in_sight_and_a_double_tap_answers_one_question(screen, house, room):
    page = screen.page

    async def put(call_id: str, **more) -> None:
        seed(house, room, [Tool(call_id=call_id, name="unlock", status="awaiting", **more)])
        await house.api("POST", f"/api/rooms/{room}/context", {"text": "This brings it to the page."})

    seed(house, room, numbered_turns(30))
    await house.api("POST", f"/api/rooms/{room}/timers", {"seconds": 600})
    await screen.join()
    await page.evaluate(ANSWERS_SENT)
    await page.evaluate("document.getElementById('scroller').scrollTop = 0")
    await put("c1", question="Unlock them all?", arguments={f"door {n}": "open" for n in range(40)})
    await screen.says("Unlock them all?")
    for size in (PHONE_ON_ITS_SIDE["viewport"], {"width": 320, "height": 568}, PHONE["viewport"]):
        await page.set_viewport_size(size)
        for name in ("Yes", "No", "Hang up"):
            await expect(screen.button(name)).to_be_in_viewport(ratio=0.99)

    # The next question comes up under the finger, between the two taps.
    await page.expose_function("putNext", lambda: put("c2", question="Sell the house?"))
    await screen.button("Yes").evaluate("yes => yes.addEventListener('click', () => putNext(), {once: true})")
    await screen.double_tap("Yes", SLOW_DOUBLE_TAP_S)

    await screen.says("Sell the house?")
    await screen.tap("No")
    assert await page.evaluate("answers") == [{"call_id": "c1", "yes": True}, {"call_id": "c2", "yes": False}]
