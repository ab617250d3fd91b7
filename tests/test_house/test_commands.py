"""The commands that call a running box, run as a user runs them."""

import asyncio
import json

import pytest

from tests.support.house import House
from tests.support.waiting import until


async def printed(house, *arguments):
    done = await house.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.real_time_sound
async def test_dispatch_twice_leaves_one_agent_until_it_is_dismissed(house, room):
    await printed(house, "dispatch", room.upper())
    assert await printed(house, "dispatch", room) == f"The assistant is in {room}.\n"
    phone = await house.join(room, "Ada")
    assert len(phone.agents) == 1
    assert [room, "staying", "Ada"] in [line.split() for line in (await printed(house, "rooms")).splitlines()]

    assert await printed(house, "say", room, "-5 outside.") == f"Said in {room}.\n"
    assert not (await phone.listen()).silent
    await phone.speak("what-time-is-it.flac")
    await house.wait_for_event(room, "replied", kind="answer")

    await printed(house, "dismiss", room)
    await until(lambda: not phone.agents, "the agent to leave")
    listed = {each["name"]: each for each in json.loads(await printed(house, "rooms", "--json"))["rooms"]}
    assert not listed[room]["dispatched"]


async def test_ask_prints_the_reply_and_events_follows_the_journal(house, llm, room):
    llm.responder = lambda body: "It costs **$2**."
    assert await printed(house, "ask", room, "How much?") == "It costs **$2**.\n"
    heard, replied = json.loads(await printed(house, "events", room, "--json"))["events"]
    assert (heard["text"], replied["text"]) == ("How much?", "It costs **$2**.")

    arguments = ("events", room, "--follow", "--after", str(heard["offset"]))
    following = await asyncio.create_subprocess_exec(
        *house.command, *arguments, cwd=house.folder, env=house.env, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert b"replied" in await asyncio.wait_for(following.stdout.readline(), 30)
        await house.ask(room, "And now?")
        assert b"And now?" in await asyncio.wait_for(following.stdout.readline(), 30)
    finally:
        following.kill()
        await following.wait()


async def test_ask_exits_with_1_when_the_reply_is_only_a_notice(house, llm, room):
    llm.will_follow([{"status": 401, "body": {"error": {"message": "Invalid API key"}}}])
    done = await house.run("ask", room, "Hello?")
    assert (done.returncode, bool(done.stdout.strip()), "ROOMTONE_LLM_KEY" in done.stderr) == (1, True, True)


async def test_a_paired_phone_still_works_on_a_box_restored_from_a_running_one(house, llm, room, tmp_path):
    cookie = {"Cookie": (await house.pair("Grace"))["Cookie"]}
    await house.api("PATCH", f"/api/rooms/{room}", {"rate": 1.5})
    await printed(house, "backup", str(tmp_path / "saved"))
    assert "Stop it first" in (await house.run("restore", str(tmp_path / "saved"))).stderr

    new = House(llm)
    try:
        assert "Start it with `roomtone up`" in (await new.run("rooms")).stderr
        await printed(new, "restore", str(tmp_path / "saved"))
        await new.start()

        assert (await new.api("GET", "/api/me", headers=cookie))["device"]["name"] == "Grace"
        assert (await new.api("GET", f"/api/rooms/{room}", headers=cookie))["rate"] == 1.5
        assert (await new.request("GET", "/ca.crt")).body == (await house.request("GET", "/ca.crt")).body
        phone = await new.join(room, "Grace", headers=cookie | {"Origin": new.url})
        await phone.type("Are you there?")
        assert not (await phone.listen()).silent
    finally:
        await new.aclose()
