"""The whole path with nothing faked: the printed link, trust, pairing, a recorded voice and a spoken answer.

On loopback the box serves the app over plain HTTP, so the test runs itself again in a network namespace.
There the box has a LAN address, the browser is not a loopback peer, and there is no route to anywhere else.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.browser import Browser, chromium_path
from tests.support.house import House
from tests.support.recordings import likeness, recording_or_voice, small_settings

LAN_ADDRESS = "192.168.77.2"
INSIDE = "TEST_IN_OWN_NETWORK"
OWN_NETWORK = ["unshare", "--map-root-user", "--net", "sh", "-ec"]
MAKE_LAN = f"""
ip link set lo up
ip link add name eth0 type veth peer name switch
ip address add {LAN_ADDRESS}/24 dev eth0
ip link set switch up
ip link set eth0 up
ip route add default via 192.168.77.1
"""


def can_make_a_lan() -> bool:
    if not (shutil.which("unshare") and shutil.which("ip")):
        return False
    return subprocess.run([*OWN_NETWORK, MAKE_LAN], capture_output=True).returncode == 0


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.skipif(not (chromium_path() and shutil.which("certutil")), reason="needs Chromium and certutil")
@pytest.mark.real_time_sound
async def test_a_recorded_question_gets_a_spoken_answer(request, tmp_path):
    if os.environ.get(INSIDE):
        await scan_and_talk(LAN_ADDRESS, tmp_path)
    elif can_make_a_lan():
        await fill_the_cache()
        again = [
            sys.executable,
            "-m",
            "pytest",
            "-qs",
            "--tb=short",
            "-p",
            "no:cacheprovider",
            request.node.nodeid,
        ]
        result = await asyncio.to_thread(
            subprocess.run,
            [*OWN_NETWORK, f'{MAKE_LAN} exec "$@"', "sh", *again],
            cwd=request.config.rootpath,
            env=os.environ | {INSIDE: "1"},
            capture_output=True,
            text=True,
        )
        print(result.stdout, result.stderr)
        assert result.returncode == 0 and "1 passed" in result.stdout
    else:
        await scan_and_talk("127.0.0.1", tmp_path)


async def fill_the_cache() -> None:
    """Nothing can be fetched in the namespace."""
    from agent.prefetch import fetch_models
    from roomtone_cli.install import programs
    from tests.support.prepare import small_model

    settings = small_settings()
    await programs.livekit_server(settings)
    await asyncio.to_thread(fetch_models, settings)
    await small_model(settings)


async def scan_and_talk(host: str, folder: Path) -> None:
    question = recording_or_voice("how-old-is-the-brooklyn-bridge.flac")
    async with House(ROOMTONE_HOST=host) as house:
        link = await house.link()
        if host == "127.0.0.1":  # With no LAN to be had, start on the page that a phone would be given.
            link = link.replace("/#", "/trust.html#")

        # The microphone's file starts with the tap, so it opens with time for the join.
        phone = Browser(microphone=question, lead_in_s=6)
        phone.trust(await get_certificate_from_the_guide(house, link, folder))
        async with phone:
            screen = await phone.device(scripted_microphone=False)
            page = screen.page
            await page.goto(link)
            await page.get_by_label("Your name").fill("Ada")
            assert page.url.startswith(f"{house.https_url}/#")
            await page.get_by_label("Room", exact=True).fill("Kitchen")
            await screen.tap("Pair this device")
            await expect(screen.button("Kitchen")).to_be_visible()

            await screen.join()
            await screen.start_listening()
            replied = await house.wait_for_event("kitchen", "replied", within_s=120, interrupted=False)
            await expect(screen.bubbles("assistant")).to_have_text([replied["text"]])
            asked = await screen.bubbles("person").inner_text()
            print(f"asked: {asked}")
            assert likeness(asked, "How old is the Brooklyn Bridge") > 0.85
            assert replied["kind"] == "answer"
            shown = await screen.bubbles("assistant").inner_text()
            played = await screen.words_played(within_s=10)
            print(f"shown: {shown}\nplayed: {played}")
            # Whisper may write a number in digits or in words, so either form of the reply will do.
            assert max(likeness(played, shown), likeness(played, replied["spoken"])) > 0.8

            await screen.tap("Settings", "Check this device", "Run the check")
            await screen.says("The box’s certificate is trusted.")
            assert screen.errors == []
            assert {asked.split(":")[0] for asked in screen.hosts_asked} == {host}


async def get_certificate_from_the_guide(house: House, link: str, folder: Path) -> Path:
    """A browser that does not trust the box is kept on the guide, which hands it the CA."""
    async with Browser() as stranger:
        screen = await stranger.device()
        await screen.page.goto(link)
        await screen.says("Trust your box")
        async with screen.page.expect_download() as download:
            await screen.page.get_by_role("link", name="Download the certificate").click()
        await (await download.value).save_as(folder / "ca.crt")
        assert await screen.page.locator("#fingerprint").text_content() in "".join(house.output.split())
        assert screen.page.url == link
    return folder / "ca.crt"
