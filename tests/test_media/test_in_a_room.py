"""Through a real room, as a phone and a browser hear it."""

import asyncio
import os
import signal
import time

import numpy as np
import pytest
from playwright.async_api import expect

from tests.support import broadcaster
from tests.support.browser import Browser
from tests.support.house import House
from tests.support.music import pitch_of
from tests.support.recordings import RATE, synthesise
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.real_time_sound]

# The level of each channel at two pitches, in what the page's own player is playing.
_LEVELS = """async (pitches) => {
  const player = [...document.querySelectorAll("audio")].at(-1);
  if (!player?.srcObject || player.paused || player.muted) return null;
  const context = new AudioContext(), split = context.createChannelSplitter(2);
  context.createMediaStreamSource(player.srcObject).connect(split);
  const options = {fftSize: 8192, smoothingTimeConstant: 0};
  const sides = [0, 1].map((side) => split.connect(new AnalyserNode(context, options), side));
  await new Promise((done) => setTimeout(done, 400));
  const levels = sides.map((side) => {
    const bins = new Float32Array(4096);
    side.getFloatFrequencyData(bins);
    return pitches.map((hertz) => Math.max(-200, bins[Math.round((hertz * 8192) / context.sampleRate)]));
  });
  await context.close();
  return levels;
}"""


@pytest.fixture(scope="module")
async def box(folder):
    async with ScriptedModel() as model, House(model, ROOMTONE_MUSIC_DIR=str(folder)) as house:
        model.responder = lambda _: "It is very old indeed, and people still walk over it every single day."
        yield house


@pytest.fixture(autouse=True)
async def _hang_up(box, room):
    printed = len(box.output)
    yield
    await box.hang_up()
    print(box.output[printed:], *await box.events(room), sep="\n")


async def hears(phone, hertz: int | None, within_s: float = 20) -> None:
    def does() -> bool:
        sound = phone.music.sound(time.time() - 0.6).samples
        return (pitch_of(sound, RATE) if len(sound) > RATE // 3 and np.std(sound) > 0.002 else None) == hertz

    await until(does, f"{hertz} Hz", within_s, every_s=0.1)


async def test_a_spoken_request_plays_in_stereo_on_the_page_and_a_question_dips_it(box, room):
    async def is_at(least_db: float, most_db: float) -> list:
        async def levels() -> list | None:
            found = await screen.page.evaluate(_LEVELS, [300, 450])
            return found if found and least_db < found[0][0] < most_db else None

        return await until(levels, f"the song at {least_db} to {most_db} dB", 20)

    async with Browser() as browser:
        screen = await browser.paired(box, room)
        await screen.join()
        await screen.speak(synthesise("Play the song Paper Lanterns."))
        await box.wait_for_event(room, "replied", skill="media")
        left, right = await is_at(-42, 0)
        assert left[0] > left[1] + 20 and right[1] > right[0] + 20
        assert await screen.page.evaluate("navigator.mediaSession.metadata.title") == "Paper Lanterns"

        await screen.speak("how-old-is-the-brooklyn-bridge")
        await is_at(left[0] - 30, left[0] - 12)
        await box.wait_for_event(room, "replied", skill="talk")
        await is_at(left[0] - 3, 0)

        await screen.tap("Pause")
        await expect(screen.button("Resume")).to_be_visible()
        await screen.page.locator("#now-playing .opener").click()
        await screen.says("Stations and podcasts")
        await screen.tap("Close", "Stop the music")
        await expect(screen.page.locator("#now-playing")).to_be_hidden()
        await screen.tap("Settings", "Notices")
        await screen.says("They pass, encrypted")
        assert screen.errors == []


async def test_stop_ends_the_nearest_thing_and_music_outlasts_the_worker(box, room):
    async def position() -> float:
        return (await box.api("GET", f"/api/rooms/{room}/media"))["playing"]["position_s"]

    phone = await box.join(room)
    await box.ask(room, "Play Route 66.")
    await hears(phone, 500)
    await box.api("POST", f"/api/rooms/{room}/timers", {"seconds": 1})
    await box.wait_for_event(room, "replied", kind="announcement")
    await phone.speak("stop.flac")
    await box.wait_for_event(room, "ignored", reason="stop")
    await phone.type("Why is the bridge so old?")
    await phone.wait_for_state("speaking")
    await phone.type("Stop.")
    await box.wait_for_event(room, "heard", source="typed", text="Stop.")
    await asyncio.sleep(0.5)

    reached = await position()
    os.kill(box.pid("agent"), signal.SIGKILL)
    await hears(phone, None)
    await hears(phone, 500, 60)
    assert await position() >= reached > 3
    await box.wait_for_event(room, "replied", kind="notice")  # That it was away, which would be nearer.
    await asyncio.sleep(1.5)
    await phone.speak("stop.flac")
    await hears(phone, None)
    assert (await box.api("GET", f"/api/rooms/{room}/media"))["playing"] is None


async def test_a_stalled_station_and_a_broken_download_are_taken_up_and_an_alarm_has_its_bell(
    box, room, radio
):
    phone = await box.join(room)
    await box.api("POST", "/api/stations", {"name": "Harbour FM", "url": f"{radio.url}/listen.pls"})
    await box.api(
        "POST", "/api/stations", {"name": "Bulletin", "url": f"{radio.url}/feed", "kind": "podcast"}
    )
    alarm = {"kind": "alarm", "seconds": 1, "station": "Harbour FM"}

    radio.stalls_after_s = 4
    await box.api("POST", f"/api/rooms/{room}/timers", alarm)
    await hears(phone, broadcaster.LIVE_HZ)
    await hears(phone, None)
    await phone.listen_for(0)
    await phone.wait_for_sound()  # The bell.
    await hears(phone, broadcaster.LIVE_HZ)
    await phone.listen_for(1.5)
    assert (await phone.listen_for(3.5)).silent
    await phone.type("Stop.")
    await hears(phone, None)

    await box.ask(room, "Play the Bulletin podcast.")
    await hears(phone, broadcaster.EPISODE_HZ)
    radio.breaks_at_byte, asked = 60_000, radio.paths.count("/episode.mp3")
    await box.ask(room, "Start over.")

    async def is_past_the_break() -> bool:
        return (await box.api("GET", f"/api/rooms/{room}/media"))["playing"]["position_s"] > 6

    await until(is_past_the_break, "the rest of the episode", 20, every_s=0.3)
    await hears(phone, broadcaster.EPISODE_HZ)
    assert radio.paths.count("/episode.mp3") > asked + 1
