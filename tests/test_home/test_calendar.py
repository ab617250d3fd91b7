"""Against a real Radicale."""

import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest
from aiohttp import web

from tests.support.house import free_ports
from tests.support.waiting import until

TOMORROW = datetime.now(UTC).date() + timedelta(1)
EVENTS = {
    "swim": f"SUMMARY:Swimming\nDTSTART:{TOMORROW - timedelta(14):%Y%m%d}T170000Z\n"
    "DURATION:PT1H\nRRULE:FREQ=WEEKLY",
    "call": f"SUMMARY:Call with Mumbai\nDTSTART;TZID=Asia/Kolkata:{TOMORROW:%Y%m%d}T150000\nDURATION:PT1H",
    "bins": f"SUMMARY:Bin day\nDTSTART;VALUE=DATE:{TOMORROW:%Y%m%d}",
    "off": f"SUMMARY:Choir\nDTSTART:{TOMORROW - timedelta(1):%Y%m%d}T000100Z\n"
    f"RRULE:FREQ=DAILY;COUNT=2\nEXDATE:{TOMORROW:%Y%m%d}T000100Z",
}


def ics(*names: str) -> str:
    events = "".join(
        f"BEGIN:VEVENT\nUID:{name}\nDTSTAMP:20260101T000000Z\n{EVENTS[name]}\nEND:VEVENT\n" for name in names
    )
    return f"BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:tests\n{events}END:VCALENDAR\n"


@pytest.fixture(scope="module")
async def radicale(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("radicale"), free_ports(1)
    (folder / "users").write_text("ada:pässword")
    options = [
        "--auth-type=htpasswd",
        f"--auth-htpasswd-filename={folder}/users",
        "--auth-htpasswd-encryption=plain",
        "--auth-delay=0",
    ]
    command = [
        sys.executable,
        "-m",
        "radicale",
        "--config=",
        f"--hosts=127.0.0.1:{port}",
        f"--storage-filesystem-folder={folder}/data",
    ]
    process = subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL)
    headers = {"Authorization": aiohttp.BasicAuth("ada", "pässword", "utf-8").encode()}
    try:
        async with aiohttp.ClientSession(
            f"http://127.0.0.1:{port}", headers=headers, raise_for_status=True
        ) as http:

            async def made() -> bool:
                with suppress(aiohttp.ClientConnectionError):
                    return bool(await http.request("MKCALENDAR", "/ada/family/"))

            await until(made, "Radicale", 60, every_s=0.2)
            for name in EVENTS:
                await http.put(f"/ada/family/{name}.ics", data=ics(name))
        yield f"http://ada:p%C3%A4ssword@127.0.0.1:{port}/"
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def settings(radicale):
    return {"ROOMTONE_CALENDARS": radicale}


async def test_repeating_and_all_day_events_and_other_zones(say):
    said = await say("What's on my calendar tomorrow?")
    assert said.endswith(": Bin day all day, Call with Mumbai at 9:30 AM and Swimming at 5 PM.")
    assert (await say("When is my swimming appointment?")).startswith("Swimming is at 5 PM tomorrow")
    assert await say("When is my dentist appointment?") == "I can't find dentist appointment in the calendar."


async def test_an_event_is_added_asked_about_and_undone(say):
    day = TOMORROW + timedelta(40)
    on_the_day = f"What's in my calendar on {day:%B} {day.day}?"
    assert await say("Put lunch with Zoë; and Al in my calendar.") == "When is it?"
    assert (await say(f"{day:%B} {day.day} at 1 pm.")).startswith(
        "Added Lunch with Zoë; and Al to the calendar, at 1 PM"
    )
    assert "Lunch with Zoë; and Al at 1 PM" in await say(on_the_day)
    assert await say("Undo.") == "Took Lunch with Zoë; and Al out of the calendar."
    assert "Lunch" not in await say(on_the_day)


@pytest.mark.parametrize("settings", [{}])
async def test_a_file_is_only_read_and_a_wrong_password_is_not_saved(say, door, radicale):
    async def file(_):
        return web.Response(body=b"\xef\xbb\xbf" + ics("bins").encode())

    app, port = web.Application(), free_ports(1)
    app.router.add_get("/secret.ics", file)
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    try:
        wrong = await door.request(
            "PATCH", "/api/setup/calendar", {"calendars": radicale.replace("p%C3", "x%C3")}
        )
        assert wrong.status == 422 and "refuses the name or the password" in wrong.json["error"]["message"]
        saved = await door.api(
            "PATCH", "/api/setup/calendar", {"calendars": f"http://127.0.0.1:{port}/secret.ics"}
        )
        assert "secret.ics" not in str(saved)
        assert "Bin day" in await say("What's on my calendar tomorrow?")
        assert "only read" in await say("Add the dentist to my calendar on Friday at 3.")
    finally:
        await runner.cleanup()
