"""Builds deploy/Dockerfile and runs docker-compose.yml in real containers, with the real small model."""

import asyncio
import json
import re
import shlex
from pathlib import Path

import aiohttp
import pytest
from playwright.async_api import expect

from tests.support import local_machine
from tests.support.browser import Browser, chromium_path
from tests.support.composed_house import composed_house
from tests.support.container_engine import skip_without
from tests.support.recordings import likeness
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(2400)]


@pytest.fixture(scope="module")
async def box():
    async with composed_house() as house:
        yield house


@pytest.fixture(autouse=True)
async def _log_for_a_failure(box):
    yield
    print(await box.compose("logs --no-color --tail=60", check=False))


async def greeting(box) -> str:
    async def printed() -> str | None:
        log = await box.compose("logs --no-color --no-log-prefix server")
        return log if "roomtone is ready." in log else None

    return await until(printed, "the greeting", 60, every_s=0.5)


async def test_four_services_run_unprivileged_and_pass_their_own_health_checks(box):
    services = await box.services()
    running = (await box.compose("ps --services --status=running")).split()
    assert sorted(running) == ["agent", "livekit", "ollama", "server"]
    for name in running:
        kind, *check = services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        await box.compose(f"exec -T {name} {shlex.join(check)}")
    status = await box.compose("exec -T agent cat /proc/self/status")
    assert re.search(r"Uid:\s+10001\s", status) and re.search(r"CapBnd:\s+0+\n", status)


async def test_the_page_and_the_api_name_commands_that_work_here(box):
    async with aiohttp.ClientSession(box.url) as http:
        refusal = (await (await http.get("/api/rooms")).json())["error"]["message"]
        script = await (await http.get("/js/views/pairing.js")).text()
    for advice in (refusal, script):
        assert f"{box.url}/#" in await box.follow(advice, "pair")


@pytest.mark.real_time_sound
async def test_a_browser_pairs_and_talks_and_is_still_paired_with_its_history_after_down_and_up(box, room):
    if not chromium_path():
        skip_without("Chromium on PATH")
    printed = await greeting(box)
    assert "█" in printed and box.url in printed
    # The printed link works once, so this takes the way to another that the greeting names.
    link = re.search(r"http://\S+/#\S+", await box.follow(printed, "pair"))[0]

    async with Browser() as browser:
        screen = await browser.device()
        page = screen.page
        await page.goto(link)
        await page.get_by_label("Your name").fill("Ada")
        await page.get_by_label("Room", exact=True).fill(room)
        await screen.tap("Pair this device")
        await screen.join()
        await screen.start_listening()
        await screen.speak("how-old-is-the-brooklyn-bridge")

        async def answers() -> list[dict]:
            events = await (await page.request.get(f"{box.url}/api/rooms/{room}/events")).json()
            return [event for event in events["events"] if event.get("kind") == "answer"]

        [answer] = await until(answers, "the answer to have been said", 180, every_s=0.3)
        await expect(screen.bubbles("assistant")).to_have_text([answer["text"]])
        asked = await screen.bubbles("person").inner_text()
        played = await screen.words_played()
        print(f"asked: {asked}\nanswer: {answer['text']}\nplayed: {played}")
        assert likeness(asked, "How old is the Brooklyn Bridge") > 0.85
        # Whisper may write a number in digits or in words, so either form of the reply will do.
        assert max(likeness(played, answer["text"]), likeness(played, answer["spoken"])) > 0.8

        await screen.tap("Hang up")
        await page.goto("about:blank")
        await box.compose("down")
        assert await box.compose("ps --all --quiet") == ""
        await box.up()

        await page.goto(box.url)
        await expect(screen.bubbles()).to_have_text([asked, answer["text"]])
        await screen.join()
        assert screen.errors == []
    assert not re.search("Downloading|importing", await box.log("agent"))


async def test_the_commands_that_messages_name_back_up_restore_and_apply_a_setting(box):
    async def rooms() -> str:
        return await box.compose("exec -T server roomtone rooms")

    await box.compose("exec -T server roomtone dispatch before-the-backup")
    await box.follow(await box.compose("exec -T server roomtone backup"), "cp")
    [backup] = box.folder.glob("roomtone-*.tar.gz")
    assert backup.stat().st_mode & 0o777 == 0o600
    await box.compose("exec -T server roomtone dispatch after-the-backup")

    restore = f"run --rm -T server roomtone restore - < {backup.name}"
    await box.follow(await box.compose(restore, check=False), "stop")
    assert "Restored into /data" in await box.compose(restore)

    box.add_settings(ROOMTONE_WAKE_WORD="Marlowe")
    await box.follow(await box.compose("run --rm -T server roomtone invite", check=False), "up")
    await box.wait_until_ready()
    assert "before-the-backup" in await rooms() and "after-the-backup" not in await rooms()
    assert "Marlowe" in await box.compose("exec -T agent roomtone config")


async def test_a_local_name_resolves_in_the_image_with_no_avahi(box):
    """Both containers share one network, which has nothing but loopback."""
    engine, machine = box.engine, f"{box.project}-machine"
    script = Path(local_machine.__file__).read_text()
    url = f"http://homeassistant.local:{local_machine.PORT}/v1"
    beside_it = ["run", "--rm", f"--network=container:{machine}", "--cap-drop=ALL"]
    engine.run(
        *("run", "--detach", f"--name={machine}", "--network=none", box.image),
        *("python", "-c", script, "homeassistant.local", "127.0.0.1"),
    )
    try:
        await until(lambda: "ready" in engine.run("logs", machine).stdout, "the responder", 60, every_s=0.3)
        by_system = engine.run(*beside_it, box.image, "getent", "hosts", "homeassistant.local", check=False)
        assert by_system.returncode == 2  # not found
        doctor = [
            f"--env=ROOMTONE_LLM_URL={url}",
            "--env=ROOMTONE_HOST=127.0.0.1",
            box.image,
            "roomtone",
            "doctor",
        ]
        done = await asyncio.to_thread(engine.run, *beside_it, *doctor, "--json", check=False)
    finally:
        engine.run("kill", machine, check=False)
        engine.run("rm", "--force", machine)
    checks = {check["name"]: check for check in json.loads(done.stdout)["checks"]}
    assert checks["model_server"]["status"] == "ok", checks
    assert local_machine.MODEL in checks["model_name"]["detail"]
