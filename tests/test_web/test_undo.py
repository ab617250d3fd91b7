"""Whatever is removed or replaced on the page can be had back."""

import re

from playwright.async_api import expect


async def test_an_item_a_list_a_timer_a_memory_and_a_persona_can_be_had_back(
    screen, house, room, bare_household
):
    page = screen.page

    async def household() -> list:
        lists, memories, timers, settings = [
            await house.api("GET", f"/api/{path}")
            for path in ("lists", "memories", "timers", f"rooms/{room}")
        ]
        return [lists, memories, timers["timers"], settings["persona"]]

    for text in ("milk", "eggs", "tea"):
        tea = await house.api("POST", "/api/lists/shopping", {"text": text})
    await house.api("PATCH", f"/api/lists/shopping/{tea['id']}", {"done": True})
    await house.api("POST", "/api/memories", {"text": "The kayak is blue"})
    await house.api("POST", f"/api/rooms/{room}/timers", {"label": "rice", "seconds": 600})
    await house.api("PATCH", f"/api/rooms/{room}", {"persona": "Speak as a pirate."})
    before = await household()
    await page.reload()

    await screen.tap("Cancel Rice")
    await screen.says("Cancelled: Rice")
    await screen.tap("Undo")
    await expect(screen.button("Cancel Rice")).to_be_visible()

    await screen.tap("Lists", "Remove milk")
    await screen.says("Removed milk")
    await screen.tap("Clear this list", "Clear it for everyone?")
    await screen.says("Cleared Shopping")
    await screen.double_tap("Undo")
    await expect(page.get_by_role("checkbox", name="tea")).to_be_checked()
    await screen.says("Removed milk")
    await screen.tap("Undo")
    await expect(page.get_by_role("checkbox")).to_have_count(3)

    await screen.tap("Close", "Settings", "Memories", "Forget", "Really forget?")
    await screen.says("Forgot one memory")
    await screen.says("Nothing yet.")  # The list is read again after the offer shows.
    assert "kayak" not in await page.content()
    await screen.tap("Undo")
    await screen.says("The kayak is blue")

    await screen.tap("Back", "Persona")
    await page.get_by_role("radio", name="Butler").check()
    await screen.tap("Close", "Undo")  # The offer outlasts its sheet.
    await expect(screen.button("Undo")).to_be_hidden()
    assert await household() == before

    await screen.tap("Lists", "Edit eggs")
    await page.get_by_label("Item", exact=True).fill("\u200b")
    await screen.tap("Save")
    await expect(page.locator("#toast")).to_have_text(re.compile(r"^(?!Undone)[A-Z][^:]+$"))
