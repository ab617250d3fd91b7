"""The conversation: one history for every device, and text that stays text."""

import re
from pathlib import Path

from playwright.async_api import expect

from roomtone.events import Erased, Heard, Tool
from tests.support.seeding import numbered_turns, seed

MARKUP = '<img src=x onerror="alert(1)"><b>hi</b>'
FIRST_IN_SIGHT = """() => {
  const top = document.getElementById("scroller").getBoundingClientRect().top;
  const bubble = [...document.querySelectorAll(".bubble")].find((b) => b.getBoundingClientRect().top >= top);
  return [bubble.querySelector(".words").textContent, Math.round(bubble.getBoundingClientRect().top)];
}"""
SCROLL = """async (by) => {
  document.getElementById("scroller").scrollTop += by;
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
}"""


async def test_history_is_shared_survives_a_reload_and_can_be_copied_exported_and_cleared(
    screen, house, browser, room, llm
):
    llm.responder = lambda body: "Seven days."
    other = await browser.paired(house, room, "Grace")
    said = ["How long is a week?", "Seven days."]

    await screen.type(said[0])
    for each in (screen, other):
        await expect(each.bubbles()).to_have_text(said)
    await expect(other.page.locator("#announcer")).to_contain_text("Juniper: Seven days.")
    await screen.page.reload()
    await expect(screen.bubbles()).to_have_text(said)

    await other.button("Copy").last.click()
    await other.says("Copied")
    assert await other.page.evaluate("navigator.clipboard.readText()") == "Seven days."

    await other.tap("Settings", "History")
    async with other.page.expect_download() as download:
        await other.tap("Export as a text file")
    exported = Path(await (await download.value).path()).read_text()
    assert re.fullmatch(r"\[.+\] Ada: How long is a week\?\n\[.+\] Juniper: Seven days\.\n", exported)

    await other.tap("Clear the history")
    assert await house.events(room, "heard")
    await other.tap("Clear it for everyone?")
    await expect(screen.bubbles()).to_have_count(0)
    assert not await house.events(room, "heard")


async def test_erased_turns_leave_the_screen(screen, house, room):
    seed(house, room, [Heard(turn_id=text, text=text, speaker="Ada") for text in ("Secret", "Other")])
    await screen.page.reload()
    await expect(screen.bubbles()).to_have_count(2)

    seed(house, room, [Erased(turn_ids=["Secret"])])
    await house.api("POST", f"/api/rooms/{room}/context", {"text": "This brings it to the page."})

    await expect(screen.bubbles()).to_have_text(["Other"])


async def test_after_a_drop_history_resumes_from_its_last_offset_and_unsent_words_are_kept(
    screen, house, room
):
    await house.ask(room, "First")
    await expect(screen.bubbles()).to_have_count(2)
    offset = (await house.events(room))[-1]["offset"]

    await screen.page.context.set_offline(True)
    await screen.type("Do not lose this")
    await screen.says("The box did not answer")
    await expect(screen.page.get_by_label("Message")).to_have_value("Do not lose this")
    seed(house, room, [*numbered_turns(1), Tool(name="set_timer", status="started")])
    asked_before = len(screen.requests)
    await screen.page.context.set_offline(False)

    await expect(screen.bubbles("person")).to_have_text(["First", "Question 1"])
    await expect(screen.page.locator("#tool")).to_have_text("Set timer")
    queries = [url.split("?")[1] for url in screen.requests[asked_before:] if "/events?" in url]
    assert all(query.startswith("after=") and int(query[6:]) >= offset for query in queries)
    assert queries


async def test_a_long_history_stays_small_in_the_page_and_scrolling_back_is_not_fought(screen, house, room):
    page = screen.page
    seed(house, room, numbered_turns(5000))
    await page.reload()
    await expect(screen.bubbles("person").last).to_have_text("Question 5000")
    await expect(screen.bubbles().last).to_be_in_viewport()

    for _ in range(200):
        await page.evaluate(SCROLL, -3000)
        if int((await screen.bubbles("person").first.inner_text()).split()[1]) < 4750:
            break
    numbers = [int(text.split()[1]) for text in await screen.bubbles("person").all_inner_texts()]
    assert numbers[0] < 4750
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    assert await screen.bubbles().count() <= 100

    place = await page.evaluate(FIRST_IN_SIGHT)
    await house.ask(room, "Something new")
    await expect(page.locator("#announcer")).to_contain_text("scripted answer")
    assert await page.evaluate(FIRST_IN_SIGHT) == place

    await screen.tap("Latest")
    await expect(screen.bubbles("person").last).to_have_text("Something new")
    await expect(screen.bubbles().last).to_be_in_viewport()

    await screen.tap("Settings", "History")
    async with page.expect_download() as download:
        await screen.tap("Export as a text file")
    assert len(Path(await (await download.value).path()).read_text().splitlines()) == 10_002


async def test_markup_in_a_transcript_a_name_or_a_persona_stays_text(house, browser, room, llm):
    llm.responder = lambda body: "Use <b>bold</b> here."
    screen = await browser.paired(house, room, MARKUP, "owner")
    page = screen.page
    made_from_markup = page.locator("img[src=x], b")

    await screen.tap("Settings", "Persona")
    await page.get_by_label("Your own persona").fill(MARKUP)
    await screen.tap("Use these words")
    await expect(page.get_by_role("radio", name=f"Your own {MARKUP}")).to_be_checked()
    await expect(made_from_markup).to_have_count(0)
    await screen.tap("Back", "Devices")
    await screen.says(MARKUP)
    await expect(made_from_markup).to_have_count(0)
    await screen.tap("Close")

    await screen.join()
    await screen.type(MARKUP)
    replied = await house.wait_for_event(room, "replied")
    await expect(screen.bubbles()).to_have_text([MARKUP, replied["text"]])
    await expect(page.locator(".person .name")).to_have_text(MARKUP)
    await page.locator("#open-rooms").click()
    await screen.says(f"{MARKUP}, Juniper")
    await expect(made_from_markup).to_have_count(0)
    assert MARKUP in llm.requests[-1]["messages"][0]["content"]
