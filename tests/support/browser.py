"""The page in a real Chromium, used as a person would: by its labels, its microphone and its speaker."""

import asyncio
import base64
import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlsplit

import numpy as np
import soundfile
from playwright.async_api import BrowserContext, Error, Locator, Page, async_playwright, expect

from tests.support.house import House
from tests.support.recordings import AUDIBLE, RATE, Clip, recording_or_voice, to_pcm, transcribe
from tests.support.waiting import until

INSTRUMENTS = Path(__file__).with_name("instruments.js")
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 844, "height": 390}}
TABLET = PHONE | {"viewport": {"width": 820, "height": 1180}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PATIENCE_S = 30
# From one tap of a double tap to the next.
DOUBLE_TAP_S = 0.18

expect.set_options(timeout=PATIENCE_S * 1000)


def chromium_path() -> str | None:
    """Chromium from PATH. None means Playwright's own."""
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


class Screen:
    """One device's view of the page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.requests: list[str] = []
        self.errors: list[str] = []
        self.own_origins = 1  # how many it may ask
        page.context.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url))
        page.on("pageerror", lambda error: self.errors.append(f"{error.message}\n{error.stack}"))
        page.on("console", lambda line: "Blocked by policy" in line.text and self.errors.append(line.text))

    @property
    def hosts_asked(self) -> set[str]:
        return {urlsplit(url).netloc for url in self.requests if not url.startswith(("data:", "blob:"))}

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    async def tap(self, *names: str) -> None:
        for name in names:
            await self.button(name).click()

    async def double_tap(self, target: str | Locator, gap_s: float = DOUBLE_TAP_S, late_s: float = 0) -> None:
        """Taps it, and again a little to the side, on whatever is there by then.

        The page gets the second tap `late_s` after it was made, as on a busy phone.
        """
        control = self.button(target) if isinstance(target, str) else target
        await control.tap(trial=True)
        box = await control.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        finger = await self.page.context.new_cdp_session(self.page)
        began = time.time()

        async def tap(after_s: float, astray: float, late_s: float = 0) -> None:
            await asyncio.sleep(after_s + late_s)
            down = {"type": "touchStart", "touchPoints": [{"x": x + astray, "y": y + astray}]}
            up = {"type": "touchEnd", "touchPoints": []}
            touches = (each | {"timestamp": began + after_s} for each in (down, up))
            await asyncio.gather(*(finger.send("Input.dispatchTouchEvent", each) for each in touches))

        # Neither waits for the page: a busy machine must not make two separate taps of them.
        await asyncio.gather(tap(0, 0), tap(gap_s, 5, late_s))
        await finger.detach()
        await expect(self.page.locator(".tap-shield").first).to_be_hidden()

    def bubbles(self, side: str = "") -> Locator:
        """The words of each bubble: all, or those of `person`, `assistant` or `fault`."""
        return self.page.locator(f".bubble{f'.{side}' if side else ''} .words")

    async def shows(self, phase: str, within_s: float = PATIENCE_S) -> None:
        """Waits until the orb is in this state."""
        await expect(self.page.locator("#orb")).to_have_attribute(
            "data-phase", phase, timeout=within_s * 1000
        )

    async def says(self, text: str | re.Pattern[str]) -> None:
        """Waits until this text is in sight."""
        await expect(
            self.page.get_by_text(text).and_(self.page.locator(":not(#announcer *):visible")).first
        ).to_be_visible()

    async def until(self, condition: str, argument: Any = None) -> None:
        """Waits until a JavaScript expression, or function of `argument`, is true. It outlasts a reload."""

        async def holds() -> bool:
            try:
                return bool(await self.page.evaluate(condition, argument))
            except Error as error:
                if "navigation" not in error.message:
                    raise
                return False

        await until(holds, condition, PATIENCE_S, every_s=0.05)

    async def phases(self) -> list[str]:
        """Every state that the orb has shown."""
        return await self.page.evaluate("instruments.phases")

    async def join(self, phase: str = "listening") -> None:
        await self.tap("Start talking")
        await self.shows(phase)

    async def type(self, text: str) -> None:
        await self.page.get_by_label("Message").fill(text)
        await self.tap("Send")

    async def speak(self, clip: Clip | str) -> None:
        """Plays a clip into the scripted microphone, and returns when it ends."""
        clip = await asyncio.to_thread(recording_or_voice, clip) if isinstance(clip, str) else clip
        pcm = base64.b64encode(to_pcm(clip.samples).tobytes()).decode()
        await self.page.evaluate("pcm => instruments.speak(pcm)", pcm)

    async def start_listening(self) -> None:
        """From now on, and afresh, records what the page's player is really playing."""
        await self.page.evaluate("instruments.startListening()")

    async def wait_for_sound(self, within_s: float = PATIENCE_S) -> None:
        async def audible() -> bool:
            return max(await self.page.evaluate("instruments.loudness()"), default=0) > AUDIBLE

        await until(audible, "the page to play a sound", within_s, every_s=0.1)

    async def sound(self, quiet_s: float = 1.0, within_s: float = PATIENCE_S) -> np.ndarray:
        """All that was played since `start_listening`, once there was sound and it has stopped."""
        await self.wait_for_sound(within_s)

        async def stopped() -> bool:
            blocks = await self.page.evaluate("instruments.loudness()")
            return max(blocks[-max(1, round(quiet_s * RATE / 8192)) :]) <= AUDIBLE

        await until(stopped, "the sound to stop", within_s, every_s=0.1)
        blocks = await self.page.evaluate("instruments.recording()")
        return np.frombuffer(b"".join(map(base64.b64decode, blocks)), np.float32)

    async def words_played(self, **waiting: float) -> str:
        return await asyncio.to_thread(transcribe, await self.sound(**waiting))

    async def live_tracks(self, kind: str) -> int:
        """How many `audio` or `video` captures the page holds."""
        return await self.page.evaluate("kind => instruments.liveTracks(kind).length", kind)


class Browser:
    """`async with Browser() as browser`. It has a home folder of its own, and trusts only `trusted_ca`."""

    def __init__(self, *, microphone: Clip | None = None, lead_in_s: float = 0) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="roomtone-browser-"))
        self.screens: list[Screen] = []
        self._stack = contextlib.AsyncExitStack()
        self._stack.callback(shutil.rmtree, self.home, ignore_errors=True)
        # Without a file, Chromium's fake microphone beeps.
        self._microphone = self.home / "microphone.wav"
        if microphone:
            microphone.write_wav(self._microphone, before_s=lead_in_s, after_s=1)
        else:
            soundfile.write(self._microphone, np.zeros(RATE), RATE, subtype="PCM_16")

    def trust(self, ca: Path) -> None:
        """Installs a CA as a person on Linux does. Call it before the browser starts."""
        database = self.home / ".pki" / "nssdb"
        database.mkdir(parents=True)
        certutil = ["certutil", "-d", f"sql:{database}"]
        subprocess.run([*certutil, "-N", "--empty-password"], check=True)
        subprocess.run([*certutil, "-A", "-n", "roomtone", "-t", "C,,", "-i", str(ca)], check=True)

    async def __aenter__(self) -> Self:
        try:
            playwright = await self._stack.enter_async_context(async_playwright())
            inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
            self.chromium = await playwright.chromium.launch(
                executable_path=chromium_path(),
                env=inherited | {"HOME": str(self.home)},
                args=[
                    "--use-fake-device-for-media-stream=device-count=2",
                    f"--use-file-for-fake-audio-capture={self._microphone}%noloop",
                    "--allow-loopback-in-peer-connection",
                    "--no-proxy-server",
                    "--disable-gpu",
                ],
            )
            self._stack.push_async_callback(self.chromium.close)
        except BaseException:
            await self._stack.aclose()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def device(
        self,
        *,
        size: dict[str, Any] = PHONE,
        allow: Sequence[str] = ("microphone", "camera", "clipboard-read", "clipboard-write"),
        scripted_microphone: bool = True,
        **options: Any,
    ) -> Screen:
        """A device that has never seen the box. Further options are those of Playwright's `new_context`."""
        # With no GPU the moving orb is drawn by the cores that the box needs for sound.
        options.setdefault("reduced_motion", "reduce")
        context: BrowserContext = await self.chromium.new_context(**size, **options)
        context.set_default_timeout(PATIENCE_S * 1000)
        await context.grant_permissions(list(allow))
        await context.add_init_script(
            f"{INSTRUMENTS.read_text()}; instruments.scriptedMicrophone = {str(scripted_microphone).lower()}"
        )
        screen = Screen(await context.new_page())
        self.screens.append(screen)
        return screen

    async def paired(
        self, house: House, room: str, name: str = "Ada", role: str = "member", **options: Any
    ) -> Screen:
        """A paired device, showing the room."""
        screen = await self.device(**options)
        cookie_name, _, secret = (await house.pair(name, role))["Cookie"].partition("=")
        await screen.page.context.add_cookies([{"name": cookie_name, "value": secret, "url": house.url}])
        await house.api("PATCH", f"/api/rooms/{quote(room)}", {})
        await screen.page.goto(f"{house.url}/?room={quote(room)}")
        await expect(screen.button("Start talking")).to_be_visible()
        return screen

    async def close_devices(self) -> None:
        screens, self.screens = self.screens, []
        for screen in screens:
            # Closing a context sends no goodbye, and its ghost would keep an agent busy.
            with contextlib.suppress(Exception):
                await screen.page.goto("about:blank", timeout=2000)
            await screen.page.context.close()
