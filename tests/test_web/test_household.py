"""Rooms, pairing and the owner's views."""

import re

import pytest
from playwright.async_api import expect


async def test_rooms_can_be_made_linked_to_remembered_and_deleted(house, browser, room):
    screen = await browser.paired(house, room, role="owner")
    page = screen.page
    await page.locator("#open-rooms").click()
    await page.get_by_label("New room").fill("no/slashes")
    await screen.tap("Create")
    await screen.says("letters")
    await page.get_by_label("New room").fill("Große Küche")
    await screen.tap("Create", "Große Küche", "More for Große Küche", "Copy link")
    await screen.says("Link copied")
    link = await page.evaluate("navigator.clipboard.readText()")

    other = await browser.paired(house, room, "Grace")
    await other.page.goto(link)
    await other.join()
    await screen.says("Grace, Juniper")
    await screen.tap("Send Juniper out")
    await other.says("The assistant was sent out")
    await other.page.reload()
    await other.says("The assistant was sent out")
    assert not (await house.api("GET", "/api/rooms/grosse-küche"))["agent"]
    await screen.tap("Send Juniper in")
    await other.shows("listening")

    await page.goto(house.url)
    await screen.tap("Große Küche", "More for Große Küche", "Delete", "Delete it and its history?")
    await other.shows("idle")
    await expect(screen.button("More for Große Küche")).to_be_hidden()
    assert "grosse-küche" not in [each["name"] for each in (await house.api("GET", "/api/rooms"))["rooms"]]


async def test_a_room_that_was_deleted_while_its_tablet_was_off_stays_deleted(screen, house, room):
    page = screen.page
    await screen.tap("Settings", "When it answers")
    await page.get_by_label("This device stays in this room").click()
    await screen.tap("Close")
    await screen.join("resting")
    await page.goto("about:blank")
    await house.api("DELETE", f"/api/rooms/{room}")

    await page.goto(f"{house.url}/?room={room}")

    await screen.says("That room was deleted")
    await screen.until("'LivekitClient' in window")
    assert await page.evaluate("instruments.tracks.length") == 0
    assert (await house.request("GET", f"/api/rooms/{room}")).status == 404


async def test_a_link_to_no_room_says_so_and_the_room_keeps_its_spelling(screen, house):
    await screen.page.goto(f"{house.url}/?room=Mum %26 Dad’s TV Room")
    await screen.says("There is no such room yet")

    await screen.type("Hello")

    await screen.says("Mum & Dad’s TV Room is a new room.")
    await expect(screen.bubbles()).to_have_count(2)
    await house.api("DELETE", "/api/rooms/mum-and-dads-tv-room")
    await screen.says("That room was deleted")


async def test_the_owner_pairs_a_device_by_its_typed_code_and_revokes_it(house, browser, room):
    owner = await browser.paired(house, room, role="owner")
    await owner.tap("Settings", "Devices", "Show a pairing code")
    await owner.until("document.querySelector('.invitation img')?.naturalWidth > 0")
    code = await owner.page.locator(".invitation code").inner_text()

    # An installed app starts at the root, with no link to bring a code.
    newcomer = await browser.device()
    await newcomer.page.goto(house.url)
    await newcomer.page.get_by_label("Your name").fill("Katherine")
    await newcomer.page.get_by_label("Room", exact=True).fill(room)
    await newcomer.page.get_by_label("Pairing code").fill("AAAA-AAAA")
    await newcomer.tap("Pair this device")
    await newcomer.says("That code is wrong")
    await newcomer.page.get_by_label("Pairing code").fill(code.lower())
    await newcomer.tap("Pair this device")
    await newcomer.join()
    await newcomer.tap("Settings")
    await expect(newcomer.button("The box")).to_be_visible()
    await expect(newcomer.button("Devices")).to_have_count(0)

    await owner.page.locator(".row", has_text="Katherine").get_by_role("button", name="Revoke").click()
    await owner.tap("Really revoke?")

    await newcomer.says("This device is no longer paired")
    assert await newcomer.live_tracks("audio") == 0

    await owner.tap("Back", "The box")
    await expect(owner.page.locator(".badge")).to_have_text(["Running"] * 3 + ["Local"] * 3)


async def test_a_persona_lasts_for_the_room_and_a_voice_can_be_previewed(screen, house, room, llm):
    await screen.tap("Settings", "Persona")
    async with screen.page.expect_response(lambda response: response.request.method == "PATCH"):
        await screen.page.get_by_role("radio", name="Butler").check()
    await house.ask(room, "Hello")
    assert "dry wit" in llm.requests[-1]["messages"][0]["content"]
    await screen.page.reload()
    await screen.tap("Settings", "Persona")
    await expect(screen.page.get_by_role("radio", name="Butler")).to_be_checked()

    await screen.tap("Back", "Voice and language")
    await screen.start_listening()
    await screen.page.get_by_role("button", name=re.compile("^Preview")).first.click()
    await screen.wait_for_sound()
    await screen.tap("Close")
    await expect(screen.page.locator("audio")).to_have_count(0)


@pytest.mark.real_time_sound
async def test_the_self_check_passes_on_a_sound_device(screen):
    await screen.start_listening()
    await screen.tap("Settings", "Check this device", "Run the check")
    await screen.until("instruments.liveTracks('audio').length > 0")
    await screen.speak("what-time-is-it")
    await screen.wait_for_sound()
    await screen.tap("I heard it")

    await expect(screen.page.locator(".badge")).to_have_text(["Works"] * 4)
    await screen.says("Sound reaches the box over UDP.")
    assert await screen.live_tracks("audio") == 0
