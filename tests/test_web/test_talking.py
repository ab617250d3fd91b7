"""A call: the orb, both sides' words, and the controls."""

import re

import numpy as np
import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP
from tests.support.recordings import AUDIBLE, joined, likeness, synthesise, words

LONG_STORY = "Once upon a time a small boat sailed far out over the wide green sea. " + " ".join(
    f"On {day} it passed another island." for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
)
WATCH_THE_TURN = """() => {
  window.seen = { orb: new Set(), bars: new Set(), partials: new Set() };
  new MutationObserver(() => {
    const level = (id) => Number(document.getElementById(id).style.getPropertyValue("--level"));
    if (level("orb") > 0) seen.orb.add(document.getElementById("orb").dataset.phase);
    seen.bars.add(level("bars"));
    for (const bubble of document.querySelectorAll(".bubble.partial")) seen.partials.add(bubble);
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


@pytest.mark.real_time_sound
async def test_a_spoken_turn_moves_the_orb_and_its_words_settle_in_place(screen, llm):
    llm.responder = lambda body: "The bridge is very old indeed."
    llm.first_token_s = 0.8
    page = screen.page
    await screen.shows("idle")
    await expect(page.locator("#latency")).to_be_hidden()
    await screen.tap("Settings", "Display")
    await page.get_by_label("Show latency").check()
    await screen.tap("Close")
    await screen.join()
    await page.evaluate(WATCH_THE_TURN)
    await screen.start_listening()

    await screen.speak("how-old-is-the-brooklyn-bridge")

    assert likeness(await screen.words_played(), "The bridge is very old indeed.") > 0.8
    await expect(screen.bubbles()).to_have_text(
        [re.compile("How old", re.I), "The bridge is very old indeed."]
    )
    await expect(page.locator(".byline")).to_have_text(
        [re.compile(r"^Ada\d+:\d\d"), re.compile(r"^Juniper\d+:\d\d")]
    )
    await screen.shows("listening")
    phases = await screen.phases()
    order = ["idle", "connecting", "listening", "hearing", "thinking", "speaking"]
    assert [phase for phase in dict.fromkeys(phases) if phase in order] == order
    assert {"hearing", "speaking"} <= set(await page.evaluate("[...seen.orb]"))
    assert await page.evaluate("seen.bars.size") > 2
    # The very elements that held the partial words now hold the settled ones.
    await expect(page.locator(".bubble.partial")).to_have_count(0)
    assert await page.evaluate(
        "[...document.querySelectorAll('.bubble')].map(b => seen.partials.has(b))"
    ) == [True, True]

    latency = page.locator("#latency")
    await expect(latency).to_contain_text(re.compile(r"Wait here\d+ ms.*Audio lost\d+\.\d %.*Model\d+ ms"))
    await expect(latency).to_contain_text(re.compile("Connection(Excellent|Good|Poor)"))
    assert int(re.search(r"Wait here(\d+)", await latency.text_content())[1]) >= 800


async def test_a_tap_on_the_orb_interrupts_and_the_hint_stops_after_a_few_times(screen, llm):
    llm.responder = lambda body: LONG_STORY
    await screen.page.evaluate("localStorage.roomtone = JSON.stringify({ hintsShown: 2 })")
    await screen.page.reload()
    await screen.join()
    for turn in (1, 2):
        await screen.type(f"Tell story {turn}")
        await screen.shows("speaking")
        await expect(screen.page.locator("#phase-detail")).to_have_text(
            re.compile("interrupt") if turn == 1 else ""
        )
        await expect(screen.bubbles("assistant").nth(turn - 1)).to_contain_text("Once upon")
        await screen.tap("Interrupt")
        await expect(screen.page.locator(".mark", has_text="Interrupted")).to_have_count(turn)
        await screen.shows("listening")
    await expect(screen.bubbles()).to_have_count(4)
    assert "Friday" not in await screen.bubbles("assistant").last.inner_text()


@pytest.mark.real_time_sound
async def test_nothing_is_heard_while_muted_and_hanging_up_releases_everything(screen, house, room, llm):
    page = screen.page
    await screen.join()
    await screen.tap("Mute", "Camera")
    await screen.shows("muted")
    await screen.says("Camera on")
    await screen.speak(synthesise("Purple elephants."))
    await screen.tap("Mute")
    await screen.shows("listening")
    await screen.speak(synthesise("What time is it?"))
    await house.wait_for_event(room, "heard")
    [heard] = await house.events(room, "heard")
    assert likeness(heard["text"], "What time is it") > 0.8
    assert await page.evaluate("instruments.wakeLocks.filter(lock => !lock.released).length") == 1

    await screen.tap("Hang up")

    await screen.shows("idle")
    assert (await screen.live_tracks("audio"), await screen.live_tracks("video")) == (0, 0)
    await expect(page.locator("audio")).to_have_count(0)
    assert await page.evaluate("instruments.wakeLocks.every(lock => lock.released)")


@pytest.mark.real_time_sound
async def test_holding_makes_one_turn_across_a_pause_and_an_empty_press_makes_none(screen, house, room):
    page = screen.page
    await screen.tap("Settings", "When it answers")
    await page.get_by_role("radio", name="Only while held").check()
    await screen.tap("Close", "Start talking")
    await screen.says("The microphone is off until you do")
    await screen.speak(synthesise("Purple elephants."))
    await screen.button("Hold to talk").click(delay=400)
    await screen.shows("muted")

    touch = await page.context.new_cdp_session(page)
    box = await screen.button("Hold to talk").bounding_box()
    finger = {"x": box["x"] + 30, "y": box["y"] + 20}
    await touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    await screen.shows("hearing")
    await screen.speak(joined(0.2, synthesise("What time is it?"), 1.5, synthesise("And what day is it?")))
    assert await house.events(room, "heard") == []
    await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    heard = await house.wait_for_event(room, "heard")
    assert {"time", "day"} <= set(words(heard["text"]))
    assert "elephants" not in words(heard["text"])


@pytest.mark.real_time_sound
async def test_a_call_can_be_had_with_the_keyboard_alone(house, browser, room):
    screen = await browser.paired(house, room, size=DESKTOP)
    keyboard = screen.page.keyboard

    async def tab_to(name: str, key: str = "Tab") -> None:
        for _ in range(20):
            await keyboard.press(key)
            if await screen.button(name).evaluate("button => button === document.activeElement"):
                return
        raise AssertionError(f"{key} never reaches {name}")

    await tab_to("Settings")
    await keyboard.press("Enter")
    await tab_to("Display")
    await keyboard.press("Escape")
    await expect(screen.button("Settings")).to_be_focused()
    await tab_to("Start talking")
    await keyboard.press("Enter")
    await screen.shows("listening")
    await tab_to("Mute", "Shift+Tab")
    await keyboard.press("Space")
    await screen.shows("muted")

    await tab_to("Hold to talk")
    await keyboard.down("Space")
    await screen.shows("hearing")
    await screen.speak(joined(0.4, synthesise("What time is it?")))
    await keyboard.up("Space")
    assert "time" in words((await house.wait_for_event(room, "heard"))["text"])
    await expect(screen.button("Hold to talk")).to_have_attribute("aria-pressed", "false")

    await tab_to("Hang up")
    await keyboard.press("Enter")
    await expect(screen.button("Start talking")).to_be_focused()


@pytest.mark.real_time_sound
async def test_volume_and_rate_change_the_sound_with_no_reconnect(screen, house, room, llm):
    llm.responder = lambda body: "Seven days make one whole week."
    await screen.join()

    async def answer() -> tuple[float, int]:
        await screen.shows("listening")
        await screen.start_listening()
        await screen.type("How long is a week?")
        sound = await screen.sound(quiet_s=0.5)
        loud = np.flatnonzero(np.abs(sound) > AUDIBLE)
        return float(np.sqrt(np.mean(sound[loud[0] : loud[-1]] ** 2))), loud[-1] - loud[0]

    await screen.tap("Sound")
    await screen.page.get_by_role("slider", name="Volume").fill("0.5")
    await screen.tap("Close")
    quiet, usual_length = await answer()
    await screen.tap("Settings", "Voice and language")
    async with screen.page.expect_response(lambda response: response.request.method == "PATCH"):
        await screen.page.get_by_role("slider", name="Rate").fill("2")
    await screen.tap("Close", "Sound")
    await screen.page.get_by_role("slider", name="Volume").fill("2")
    await screen.tap("Close")
    boosted, fast_length = await answer()

    assert boosted > 2 * quiet
    assert fast_length < 0.85 * usual_length
    assert sum(url.endswith("/api/token") for url in screen.requests) == 1
    assert (await house.api("GET", f"/api/rooms/{room}"))["rate"] == 2


async def test_the_chosen_microphone_and_speaker_are_used_and_remembered(house, browser, room):
    screen = await browser.paired(house, room, scripted_microphone=False)
    page = screen.page
    await screen.join()
    await screen.tap("Sound")
    await page.get_by_role("combobox", name="Microphone").select_option(label="Fake Audio Input 2")
    [speaker] = await page.get_by_role("combobox", name="Speaker").select_option(label="Fake Audio Output 2")

    in_use = """speaker => instruments.liveTracks("audio").length > 0
        && instruments.liveTracks("audio").every(track => track.label === "Fake Audio Input 2")
        && [...document.querySelectorAll("audio")].every(element => element.sinkId === speaker)"""
    await screen.until(in_use, speaker)
    await page.reload()
    await screen.shows("listening")
    await screen.until(in_use, speaker)
