"""What needs a box unlike the shared one: down, upgraded, open to guests, or with a worker in trouble.

Only the real token server runs here, from a copy that can be upgraded, with a scripted worker on its link.
"""

import asyncio
import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest
from playwright.async_api import expect

from roomtone.identity import link_token
from roomtone.link import Part, Voice, VoiceRequest, VoiceResult, WorkerStatus
from tests.support.house import House
from tests.support.waiting import until

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SECRET = "a-secret-for-the-page-tests-of-enough-length"
NOTICE = "Gemma could not be fetched, so the small model is in use."
WARNING = "The MCP server calendar did not start."


class FrontDoor(House):
    def __init__(self) -> None:
        # No worker runs here, so no service is ever asked.
        cloud = {"AZURE_SPEECH_KEY": "unused", "AZURE_SPEECH_REGION": "nowhere", "GOOGLE_API_KEY": None}
        super().__init__(ROOMTONE_ACCESS="open", **cloud)
        nobody = f"ws://127.0.0.1:{self.env['ROOMTONE_LIVEKIT_PORT']}"
        self.env |= {"LIVEKIT_URL": nobody, "LIVEKIT_API_KEY": "page-tests", "LIVEKIT_API_SECRET": SECRET}
        for package in ("token_server", "web"):
            shutil.copytree(ROOT / package, self.folder / package)

    def upgrade(self, version: int) -> None:
        with (self.folder / "web" / "js" / "state.js").open("a") as module:
            module.write(f"globalThis.upgradedTo = {version};\n")

    async def start(self) -> None:
        # With -m, the working folder comes first on the path.
        self.process = subprocess.Popen(
            [sys.executable, "-m", "roomtone_cli", "serve"], cwd=self.folder, env=self.env
        )

        async def answers() -> bool:
            with contextlib.suppress(aiohttp.ClientError):
                return bool(await self.request("GET", "/healthz"))
            return False

        await until(answers, "the token server", 60, every_s=0.1)


@pytest.fixture(scope="module")
async def door():
    async with FrontDoor() as door:
        yield door


@pytest.fixture
async def voices(door):
    """The voices of a worker that has a notice and a cloud voice. A download sets one's progress."""
    voices = {
        "amy": Voice(id="piper:amy", name="Amy", language="en", locale="en-US", default=True),
        "ryan": Voice(id="azure:ryan", name="Ryan", language="en", locale="en-GB", styles=["cheerful"]),
        "siwis": Voice(
            id="piper:siwis", name="Siwis", language="fr", locale="fr-FR", installed=False, size_mb=63
        ),
    }
    parts = {"hearing": Part(name="Whisper", local=True), "voice": Part(name="Azure", local=False)}
    status = WorkerStatus(
        registered=True, capacity=1, rooms=[], notice=NOTICE, parts=parts, warnings=[WARNING]
    )

    async def work(socket: aiohttp.ClientWebSocketResponse) -> None:
        while True:
            await socket.send_str(status.model_dump_json())
            with contextlib.suppress(TimeoutError):
                asked = VoiceRequest.model_validate_json(await socket.receive_str(timeout=0.5))
                if asked.action == "download":
                    voices[asked.settings.voice.removeprefix("piper:")].progress = 0.25
                answer = VoiceResult(request_id=asked.request_id, voices=list(voices.values()))
                await socket.send_str(answer.model_dump_json())

    async with (
        aiohttp.ClientSession(headers={"Authorization": f"Bearer {link_token(SECRET)}"}) as session,
        session.ws_connect(f"{door.url}/worker/control") as socket,
    ):
        worker = asyncio.create_task(work(socket))
        yield voices
        worker.cancel()


async def test_the_model_notice_warnings_and_the_cloud_parts_are_shown(door, voices, browser, room):
    screen = await browser.paired(door, room)
    await screen.says(NOTICE)
    await screen.says("The box isn’t ready")
    await screen.tap("Dismiss this notice")
    await expect(screen.page.locator("#notice")).to_be_hidden()

    await screen.tap("Settings", "The box 1 warning")

    await screen.says(NOTICE)
    await screen.says(WARNING)
    await expect(screen.page.locator(".badge")).to_have_text(["Down", "Running", "Running", "Local", "Cloud"])


async def test_a_voice_with_styles_can_be_chosen_and_another_language_downloads(door, voices, browser, room):
    screen = await browser.paired(door, room)
    page = screen.page

    async def room_has(**settings) -> None:
        async def saved() -> bool:
            return settings.items() <= (await door.api("GET", f"/api/rooms/{room}")).items()

        await until(saved, f"the room to have {settings}")

    await screen.tap("Settings", "Voice and language")
    await expect(page.get_by_role("radio", name="Amy")).to_be_checked()
    await expect(page.get_by_role("combobox", name="Style")).to_have_count(0)
    await page.get_by_role("radio", name=re.compile("Ryan.*sends words to a cloud")).check()
    await page.get_by_role("combobox", name="Style").select_option("cheerful")
    await room_has(voice="azure:ryan", style="cheerful")
    await expect(page.locator("#cloud")).to_have_accessible_name("This leaves your network: words to Azure")

    await page.get_by_role("combobox", name="Language").select_option(label="French")
    await room_has(language="fr", voice=None, style=None)
    await expect(page.locator("#cloud")).to_be_hidden()
    await screen.tap("Download Siwis")
    await expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    voices["siwis"].progress, voices["siwis"].problem = None, "The hub did not answer."
    await screen.says("The hub did not answer.")
    await screen.tap("Download Siwis")
    await expect(page.get_by_role("progressbar")).to_be_visible()
    voices["siwis"].progress, voices["siwis"].installed = None, True
    await expect(page.get_by_role("radio", name="Siwis")).to_be_checked()

    await page.get_by_role("combobox", name="Language").select_option(label="English")
    await expect(page.get_by_role("radio", name="Ryan")).to_be_checked()


async def test_a_room_chooses_its_back_ends_and_is_marked_when_sound_leaves(door, browser, room):
    screen = await browser.paired(door, room)
    page = screen.page
    await screen.tap("Settings", "Back ends")
    await expect(page.get_by_role("radio", name="Whisper")).to_be_checked()
    await expect(page.get_by_role("radio", name="Gemini Live Gemini Live needs")).to_be_disabled()
    await expect(page.locator("#cloud")).to_be_hidden()

    await page.get_by_role("radio", name="Azure Speech Sends sound").check()
    await screen.says("This leaves your network: sound to Azure Speech.")
    async with page.expect_response(lambda response: response.request.method == "PATCH"):
        await page.get_by_role("radio", name="Silence alone").check()

    saved = await door.api("GET", f"/api/rooms/{room}")
    assert (saved["hearing"], saved["turn_detector"]) == ("azure", "silence")
    await screen.tap("Close", "This leaves your network: sound to Azure Speech")
    await page.get_by_role("radio", name="Whisper").check()
    await expect(page.locator("#cloud")).to_be_hidden()


async def test_a_guest_needs_no_code_and_gets_no_settings_of_the_household(door, browser):
    screen = await browser.device()
    await screen.page.goto(door.url)
    await screen.tap("Settings")
    await screen.says("You are a guest")
    await expect(screen.button("Persona")).to_have_count(0)
    await screen.tap("Pair this device")
    await expect(screen.page.get_by_label("Pairing code")).to_be_visible()


async def test_each_self_check_fails_with_its_remedy_when_its_part_is_broken(door, browser):
    # The certificate is not trusted, LiveKit is down, and the microphone gives only silence.
    screen = await browser.device(scripted_microphone=False)
    page = screen.page
    with contextlib.suppress(Exception):
        await page.goto(door.https_url)
    await page.locator("#details-button").click()
    await page.locator("#proceed-link").click()
    await screen.tap("Settings", "Check this device", "Run the check", "I heard nothing")

    await expect(page.locator(".badge")).to_have_text(["Failed"] * 4)
    for remedy in (
        "Install the certificate",
        "Run “roomtone doctor”",
        "Speak closer",
        "Turn up the device’s volume",
    ):
        await screen.says(remedy)


async def test_the_app_installs_loads_with_the_box_down_and_takes_up_an_upgrade(door, browser, room):
    screen = await browser.paired(door, room)
    page = screen.page
    await screen.until("navigator.serviceWorker.controller !== null")
    devtools = await page.context.new_cdp_session(page)
    assert (await devtools.send("Page.getAppManifest"))["errors"] == []
    # A test's window is a private one, where nothing is installed.
    obstacles = (await devtools.send("Page.getInstallabilityErrors"))["installabilityErrors"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}

    await door.stop()
    await page.reload()
    await screen.says("Can’t reach the box")
    door.upgrade(2)
    await door.start()
    await screen.until("globalThis.upgradedTo === 2")  # The open page reloads by itself.


async def test_a_page_opened_after_an_upgrade_is_fresh_and_is_not_reloaded(door, browser, room):
    screen = await browser.paired(door, room)
    page = screen.page
    await screen.until("navigator.serviceWorker.controller !== null")
    [old_copy] = await page.evaluate("caches.keys()")
    await page.goto("about:blank")
    await door.stop()
    door.upgrade(3)
    await door.start()

    await page.goto(f"{door.url}/?room={room}")
    await screen.until("async old => !(await caches.has(old))", old_copy)  # The new worker has taken over.
    await screen.tap("Settings", "Close")

    assert await page.evaluate("performance.getEntriesByType('navigation')[0].type") == "navigate"
    assert await page.evaluate("globalThis.upgradedTo") == 3
