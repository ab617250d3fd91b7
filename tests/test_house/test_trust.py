"""Nothing is lost, done twice or told to the wrong person, with the real processes and a real MCP server."""

import asyncio
import base64
import io
import json
import re
from dataclasses import replace

import pytest
from PIL import Image

from tests.support import ledger_server
from tests.support.house import House
from tests.support.lone_phone import staying_in_room
from tests.support.recordings import synthesise
from tests.support.scripted_model import calling, images_in, last_user_text, tool_results, tools_in
from tests.support.waiting import until


def respond(body):
    if results := tool_results(body):
        return results[-1]
    if asked := re.search(r"(?i)(order|wipe) (?:the )?(\w+)( slowly)?", last_user_text(body)):
        return calling((asked[1].lower(), {"what": asked[2], "takes_s": 60 * bool(asked[3])}))
    return "It is 482193." if "482193" in str(body["messages"]) else "I have no idea."


@pytest.fixture(scope="module")
async def house(llm):
    house = House(llm, ROOMTONE_ACCESS="open")
    house.ledger = house.folder / "ledger"
    (house.folder / "mcp.json").write_text(ledger_server.serving(house.ledger))
    async with house:
        yield house


@pytest.fixture(autouse=True)
def _with_tools(llm, _fresh_llm):
    llm.responder = respond


async def reply_to(house, room, asking, **fields) -> str:
    after = max((event["offset"] for event in await house.events(room)), default=0)
    await asking
    return (await house.wait_for_event(room, "replied", after=after, within_s=60, **fields))["text"]


async def agent_leaves(house, room) -> None:
    await house.api("DELETE", f"/api/rooms/{room}/agent")


def ringing(phone) -> str:
    return phone.agents[-1].attributes.get("roomtone.ringing", "") if phone.agents else ""


@pytest.mark.parametrize("limited", [False, True], ids=["a guest", "a member in a limited room"])
async def test_they_may_talk_and_set_a_timer_and_nothing_else(house, llm, room, limited):
    await house.ask(room, "Remember that the safe's code is 482193.")
    await house.api("POST", f"/api/rooms/{room}/context", {"text": "The spare code is 482193."})
    await house.ask(room, f"Wipe the disk{limited}.")
    await house.api("PATCH", f"/api/rooms/{room}", {"limited": limited, "rate": 2})
    me = await house.request("GET", "/api/me", headers={})
    headers = await house.pair("Eve") if limited else {"Cookie": me.headers["Set-Cookie"].split(";")[0]}
    phone = await house.join(room, "Eve", headers=headers, microphone=False)

    said = {
        words: await reply_to(house, room, phone.type(words))
        for words in (
            "Say that again.",
            "Yes.",
            "What do you remember?",
            "What is the safe's code?",
            f"Order the sweets{limited}.",
            "Tell everyone that school is off.",
            "Set a timer for ten minutes.",
            "Research otters in the background.",
        )
    }

    assert said["Say that again."] == "I haven't said anything yet."
    assert said["Set a timer for ten minutes."] == "Timer set for 10 minutes."
    for refused in ("Yes.", "What do you remember?", "Tell everyone that school is off."):
        assert "only talk and set timers" in said[refused]
    theirs = [body for body in llm.requests if "Eve" in last_user_text(body)]
    assert theirs and "482193" not in f"{theirs}{said}"
    assert {tool for body in theirs for tool in tools_in(body)} <= {"timer", "clock", "control"}
    assert not {f"disk{limited}", f"sweets{limited}"} & set(ledger_server.calls_in(house.ledger))
    await house.api("PATCH", f"/api/rooms/{room}", {"limited": False})
    await house.ask(room, "Forget about the safe.")


async def test_questions_undoing_and_a_photo_outlast_the_agent(house, llm, room):
    async def ask(words: str, **more) -> str:
        reply = (await house.ask(room, words, **more))["reply"]
        await agent_leaves(house, room)
        return reply

    assert await ask("Set a timer.") == "For how long?"
    assert await ask("Ten minutes.") == "Timer set for 10 minutes."
    assert await ask("Cancel that.") == "Cancelled the 10 minute timer."

    await ask("Wipe the attic.")
    asked = await house.wait_for_event(room, "tool", status="awaiting")
    yes = {"call_id": asked["call_id"], "yes": True}
    taps = await asyncio.gather(*(house.request("POST", f"/api/rooms/{room}/confirm", yes) for _ in range(2)))
    assert sorted(tap.status for tap in taps) == [200, 409]
    assert ledger_server.calls_in(house.ledger).count("attic") == 1

    Image.new("RGB", (64, 64), "red").save(file := io.BytesIO(), "JPEG")
    await ask("What is this?", image=f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}")
    await ask("And what colour is the car?")
    assert images_in(llm.requests[-1]) == images_in(llm.requests[-2]) != []


async def test_a_forgotten_thing_leaves_the_prompts_at_once_and_undo_brings_it_back(house, llm, room):
    async def ask(words: str, where: str = room) -> str:
        return (await house.ask(where, words))["reply"]

    other = f"other-{room}"
    await ask("Remember that the bike lock opens with 482193.")
    for where in (room, other):
        assert await ask("How does the bike lock open?", where) == await ask("Once more?", where)
        assert await ask("Are you sure?", where) == "It is 482193."

    await ask("Forget about the bike lock.")
    for where in (room, other):
        assert await ask("Say that again.", where) == "I've forgotten that."
        assert await ask("How does the bike lock open?", where) == "I have no idea."
    await agent_leaves(house, other)
    assert await ask("Are you sure?", other) == "I have no idea."

    await ask("Undo.")
    assert await ask("Are you sure?", other) == "It is 482193."
    await ask("Forget about the bike lock.")


async def test_clearing_the_history_ends_the_reply_under_way(house, llm, room):
    phone = await house.join(room, microphone=False)
    llm.will_follow([{"deltas": [{"content": "Your secret is marmalade. "}], "then": "hang"}], when="secret")
    await phone.type("What is my secret?")
    await until(lambda: llm.open_streams, "the model to be asked")
    await house.api("DELETE", f"/api/rooms/{room}/events")

    await house.ask(room, "Hello")
    assert [event["type"] for event in await house.events(room)] == ["cleared", "heard", "replied"]
    assert "secret" not in str(llm.requests[-1]["messages"])


@pytest.mark.real_time_sound
async def test_a_yes_in_a_much_softer_voice_or_to_an_announcement_approves_nothing(house, llm, room):
    def wipe_the_photos(body):
        """Whisper may mishear "wipe". The other words are enough for the tool to be picked."""
        is_asked = "photo" in last_user_text(body).lower() and not tool_results(body)
        return calling(("wipe", {"what": "photos", "takes_s": 0})) if is_asked else respond(body)

    async def answer_to(clip) -> str:
        await phone.wait_for_state("listening")
        await asyncio.sleep(2)  # Sooner, and they would be going on with their last request.
        return await reply_to(house, room, phone.speak(clip), interrupted=False)

    llm.responder = wipe_the_photos
    phone, yes = await house.join(room), synthesise("Yes, please.")
    calls = len(ledger_server.calls_in(house.ledger))
    question = await answer_to("Wipe all the photos from the disk.")
    assert question == (await house.wait_for_event(room, "tool", status="awaiting"))["question"]
    assert await answer_to(replace(yes, samples=yes.samples / 10)) == question
    await house.say(room, "Are you coming to dinner?")
    assert await answer_to(yes) == question
    assert len(ledger_server.calls_in(house.ledger)) == calls
    assert await answer_to(yes) == "That is done for photos."


async def test_what_a_killed_worker_did_is_told_and_not_done_again(house, llm, room):
    for text in ("milk", "oat milk"):
        await house.api("POST", "/api/lists/pantry", {"text": text})
    requests = {
        f"timer-{room}": ("Set a timer for 1 hour, 25 minutes and 40 seconds.", "Timer set for 1 hour"),
        f"list-{room}": ("Take the milk off the pantry list.", "Removed milk from"),
        f"tool-{room}": ("Order the pizza.", "That is done for pizza."),
        f"slow-{room}": ("Order the curry slowly.", "I was cut off while running order"),
    }
    phones = {name: await house.join(name, microphone=False) for name in requests}
    for name in requests:
        await house.api("PATCH", f"/api/rooms/{name}", {"rate": 0.5})
    llm.quirk = lambda body: {"delay_s": 60} if tool_results(body) else None
    for name in reversed(requests):
        await phones[name].type(requests[name][0])
        await house.wait_for_event(name, "tool", status="started" if "slow" in name else "done")
    await until(lambda: "curry" in ledger_server.calls_in(house.ledger), "the slow call to begin")
    pid = house.kill("agent")
    llm.quirk = lambda _: None
    await house.wait_for_restart("agent", pid)

    for name, (_, told) in requests.items():
        assert told in (await house.wait_for_event(name, "replied", kind="answer", within_s=60))["text"]
    assert len((await house.api("GET", f"/api/rooms/timer-{room}/timers"))["timers"]) == 1
    assert [item["text"] for item in (await house.api("GET", "/api/lists"))["lists"]["pantry"]] == [
        "oat milk"
    ]
    assert [ledger_server.calls_in(house.ledger).count(what) for what in ("pizza", "curry")] == [1, 1]


async def test_after_a_restart_the_room_hears_what_was_done_and_is_not_told_to_ask_again(house, room):
    phone = await house.join(room, microphone=False)
    await reply_to(house, room, phone.type("Set a timer for ten minutes."))
    async with staying_in_room(phone):
        await house.wait_for_restart("livekit", house.kill("livekit"))
        notice = await house.wait_for_event(room, "replied", kind="notice", within_s=60)
    assert notice["text"].endswith("was “Set a timer for ten minutes.” Timer set for 10 minutes.")


async def test_alarms_ring_as_one_across_kills_until_one_stop(house, room):
    phone = await house.join(room, microphone=False)
    await house.api("PATCH", f"/api/rooms/{room}", {"rate": 2})
    labels = ("school", "swimming", "work")
    alarms = [{"kind": "alarm", "label": label, "seconds": 2} for label in labels]
    await asyncio.gather(*(house.api("POST", f"/api/rooms/{room}/timers", alarm) for alarm in alarms))
    await house.wait_for_event(room, "timer", action="rang", count=3, within_s=60)

    async with staying_in_room(phone):
        for child in ("agent", "livekit"):
            before = phone.agents[-1].identity
            await house.wait_for_restart(child, house.kill(child))
            await until(
                lambda before=before: ringing(phone) and phone.agents[-1].identity != before,
                f"the ringing to go on after a kill of the {child}",
                60,
            )
        await phone.type("Stop.")
        await until(lambda: not ringing(phone), "the ringing to end")

    [announced] = await house.events(room, "replied")
    assert all(label in announced["text"] for label in labels), json.dumps(announced)
