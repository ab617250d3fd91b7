"""Whatever dies, an open page is answered again, or says why not and what to do."""

import re

import pytest
from playwright.async_api import expect

from tests.support.recordings import synthesise, words
from tests.support.scripted_model import last_user_text, text_of
from tests.support.waiting import until

BACK = "Hello there, I am back again."
STORY = "Once upon a time a small boat sailed far out over the wide green sea, and on past many islands."


async def plays_one_of(screen, *telling: str) -> bool:
    """The voice differs from run to run, and Whisper may misread a word."""
    return bool(set(telling) & set(words(await screen.words_played())))


@pytest.mark.parametrize("child", ["livekit", "server", "agent"])
@pytest.mark.real_time_sound
async def test_an_open_page_is_answered_again_with_no_tap_after_kill_9(screen, house, room, llm, child):
    llm.responder = lambda body: STORY
    await screen.join()
    await screen.type("Tell me about marmalade")
    await screen.shows("speaking")
    shown_before = len(await screen.phases())

    killed = house.kill(child)
    llm.first_token_s = 0.5  # The recording starts once the question is journalled.
    # Whisper often hears this voice's "moon" as "move". The first words are those that a late agent loses.
    llm.responder = lambda body: BACK if "how old" in last_user_text(body).lower() else "The end."
    await house.wait_for_restart(child, killed)
    await screen.until(
        "n => instruments.phases.slice(n).some(p => ['reconnecting', 'waiting'].includes(p))", shown_before
    )
    await screen.shows("listening")
    await screen.speak(synthesise("How old is the moon?"))

    # A new agent may first say that it was away, or finish the turn that the old one died on.
    await house.wait_for_event(room, "heard", source="voice")
    await screen.start_listening()
    await expect(screen.page.locator(".bubble.assistant:not(.partial)").last).to_contain_text(BACK)
    assert await plays_one_of(screen, "hello", "back")
    assert any("marmalade" in text_of(message) for message in llm.requests[-1]["messages"])


@pytest.mark.real_time_sound
async def test_a_reload_carries_on_with_the_call_and_stays_muted(screen, house, room):
    await screen.join()
    await screen.tap("Mute")

    await screen.page.reload()

    await screen.shows("muted")
    await screen.tap("Mute")
    await screen.shows("listening")
    await screen.speak(synthesise("How old is the moon?"))
    assert "old" in words((await house.wait_for_event(room, "heard"))["text"])


async def test_a_failed_turn_shows_its_cause_and_remedy_and_the_next_one_works(screen, house, room, llm):
    llm.will_follow([{"status": 401, "body": {"error": {"message": "Incorrect API key"}}}], when="First")
    await screen.join()
    await screen.type("First")

    fault = await house.wait_for_event(room, "fault")
    await screen.shows("fault")
    remedy = re.sub("`(.+?)`", r"“\1”", fault["remedy"])
    await expect(screen.page.locator("#phase-detail")).to_have_text(remedy)
    await expect(screen.bubbles("fault")).to_contain_text(remedy)
    await screen.tap("Carry on")
    await screen.shows("listening")
    await screen.type("Second")
    await expect(screen.bubbles("assistant").last).to_contain_text("This is the scripted")


async def test_a_full_box_says_busy_and_lets_the_page_in_when_there_is_room(screen, house, room):
    taken = []

    async def is_full() -> bool:
        taken.append(f"{room}-{len(taken)}")
        return (await house.request("POST", f"/api/rooms/{taken[-1]}/agent")).status == 503

    await until(is_full, "the worker to be full", 60)
    await screen.tap("Start talking")
    await screen.says("The assistant is busy")

    await house.api("DELETE", f"/api/rooms/{taken[0]}/agent")

    await screen.shows("listening")


@pytest.mark.real_time_sound
async def test_a_refused_microphone_is_explained_for_that_browser_and_typing_works(house, browser, room):
    iphone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_4 like Mac OS X) Version/18.4 Safari/604.1"
    screen = await browser.paired(house, room, allow=[], user_agent=iphone)

    await screen.tap("Start talking")

    await screen.says("The microphone is blocked")
    await screen.says("Website Settings")
    await screen.start_listening()
    await screen.type("Hello")
    assert await plays_one_of(screen, "scripted", "answer")

    await screen.page.context.grant_permissions(["microphone"])
    await screen.shows("listening")


@pytest.mark.real_time_sound
async def test_a_dead_microphone_or_player_recovers_or_asks_for_one_tap(screen, house, room):
    page = screen.page
    await screen.join()

    # What a phone call does: the track stays, but gives no sound.
    await page.evaluate("""() => {
      const [track] = instruments.liveTracks("audio");
      Object.defineProperty(track, "muted", { value: true }).dispatchEvent(new Event("mute"));
    }""")
    await screen.says("The microphone stopped")
    await screen.tap("Use the microphone")
    await screen.shows("listening")

    # What the system does to a player; first the browser lets it play on, then it wants a tap.
    await page.evaluate("document.querySelectorAll('audio').forEach(element => element.pause())")
    await screen.until("[...document.querySelectorAll('audio')].every(one => !one.srcObject || !one.paused)")
    await page.evaluate("""() => {
      const { play } = HTMLMediaElement.prototype;
      HTMLMediaElement.prototype.play = () => Promise.reject(new DOMException("", "NotAllowedError"));
      addEventListener("pointerdown", () => Object.assign(HTMLMediaElement.prototype, { play }));
      document.querySelectorAll("audio").forEach((element) => element.pause());
    }""")
    await screen.tap("Tap to hear")
    await screen.shows("listening")

    # What an unplugged headset does.
    await screen.until("performance.now() - instruments.capturedAt > 1200")
    captures = await page.evaluate("""() => {
      const tracks = instruments.liveTracks("audio");
      for (const track of tracks) track.stop();
      for (const track of tracks) track.dispatchEvent(new Event("ended"));
      return instruments.tracks.length;
    }""")
    await screen.until("before => instruments.tracks.length >= before + 2", captures)
    await screen.shows("listening")
    await screen.start_listening()
    await screen.speak(synthesise("How old is the moon?"))
    assert await plays_one_of(screen, "scripted", "answer")


@pytest.mark.real_time_sound
async def test_what_died_or_arrived_behind_a_locked_screen_works_on_return(screen, house, room):
    await screen.join()
    # A hidden page may not start playing, and is not told that its microphone has gone.
    await screen.page.evaluate("""() => {
      const { play } = HTMLMediaElement.prototype;
      HTMLMediaElement.prototype.play = () => Promise.reject(new DOMException("", "NotAllowedError"));
      for (const element of document.querySelectorAll("audio")) element.autoplay = false;
      window.unlock = () => {
        for (const track of instruments.liveTracks("audio")) track.stop();
        Object.assign(HTMLMediaElement.prototype, { play });
        document.dispatchEvent(new Event("visibilitychange"));
        return instruments.tracks.length;
      };
    }""")
    await house.api("DELETE", f"/api/rooms/{room}/agent")
    await house.api("POST", f"/api/rooms/{room}/agent")
    await expect(screen.button("Tap to hear")).to_be_visible(timeout=20_000)

    captures = await screen.page.evaluate("unlock()")

    await screen.until("before => instruments.tracks.length >= before + 2", captures)
    await screen.shows("listening")
    await screen.start_listening()
    await screen.speak(synthesise("How old is the moon?"))
    await house.wait_for_event(room, "replied", kind="answer")  # It may first say that it was away.
    assert await plays_one_of(screen, "scripted", "answer")
