"""A box that is connected to everything, asked one thing at a time."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agent.worker import PRELOAD_AFTER_S
from bench.latency.rig import FIRST_TOKEN_S, TOKENS_PER_S
from bench.requests.box import Box
from bench.results import Results
from tests.support import music
from tests.support.home_assistant.server import HomeAssistant
from tests.support.house import House
from tests.support.phone import Phone
from tests.support.receiver import Receiver
from tests.support.recordings import synthesise
from tests.support.scripted_model import ScriptedModel

WAYS = ("api", "typing", "voice", "commands")
ROOM, API_REPEATS = "study", 5
# Each with the skill that must answer. In this order they leave the box as they found it.
REQUESTS = {
    "What time is it in Porto?": "clock",
    "How many grams are in four ounces?": "maths",
    "Set a timer for ten minutes.": "timers",
    "Cancel the timer.": "timers",
    "Add oranges to the shopping list.": "lists",
    "Send the shopping list to my phone.": "intercom",
    "Remove oranges from the shopping list.": "lists",
    "Remember that the ladder is in the garage.": "memory",
    "Forget about the ladder.": "memory",
    "Turn on the lamp.": "home",
    "What's the weather like tomorrow?": "weather",
    "What's on my calendar tomorrow?": "calendar",
    "Good morning.": "routine",
    "Play some jazz.": "media",
    "Announce that dinner is ready.": "intercom",
    "Set the volume to ten.": "control",
    "What can you do?": "help",
    "Do I have any new email?": "unavailable",
    "Why is the sea salty?": "talk",
}
COMMANDS = (
    ("--help",),
    ("config",),
    ("health",),
    ("rooms",),
    ("pair",),
    ("dispatch", "porch"),
    ("dismiss", "porch"),
    ("ask", ROOM, "What time is it?"),
    ("say", ROOM, "Hello."),
    ("events", ROOM),
    ("backup", "{state}.tar.gz"),
    ("doctor",),
)


@dataclass(frozen=True)
class Plan:
    ways: list[str]


async def measure(plan: Plan, results: Results) -> None:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as songs:
        async with HomeAssistant(Path(home)) as ha, ScriptedModel() as model, Receiver() as receiver:
            model.responder = lambda _: "Rivers bring it."
            model.first_token_s, model.tokens_per_s = FIRST_TOKEN_S, TOKENS_PER_S
            await ha.expose(["weather.demo_weather_south", "calendar.calendar_1"])
            folder = str(music.fill(Path(songs), 40))
            async with House(
                model, **ha.variables, ROOMTONE_MUSIC_DIR=folder, ROOMTONE_NOTIFY=receiver.address
            ) as house:
                steps = ["What time is it?", "Turn off the lamp."]
                await house.api("POST", "/api/routines", {"phrase": "good morning", "steps": steps})
                for state in ("empty", "full"):
                    await _time_a_box(house, state, plan, partial(results.add, state=state))


async def _time_a_box(house: House, state: str, plan: Plan, add: Callable[..., dict]) -> None:
    async def command(*arguments: str) -> None:
        began = time.perf_counter()
        done = await house.run(*(one.format(state=state) for one in arguments), within_s=300)
        add("command", name=arguments[0], ms=1000 * (time.perf_counter() - began), status=done.returncode)

    async def each(way: str, timed: Callable[[str], Awaitable[dict]]) -> None:
        for text in REQUESTS:
            add("request", way=way, text=text, **await timed(text))

    await house.stop()
    box = Box(house, ROOM)
    if state == "full":
        box.fill()
    began = time.perf_counter()
    await house.start()
    add("command", name="up", ms=1000 * (time.perf_counter() - began), status=0)

    await house.api("POST", f"/api/rooms/{ROOM}/agent")
    if "api" in plan.ways:  # While the room is empty, or `ask` would wait until the reply has been spoken.
        await box.ask("What do you remember about the shed?")
        await asyncio.sleep(PRELOAD_AFTER_S + 3)  # Memories are encoded meanwhile.
        for way in ("first", *["api"] * API_REPEATS):
            await each(way, partial(_asked, box))
    phone, _ = await house.join(ROOM), await house.join("hall", "Ben")
    for way in sorted({"typing", "voice"} & {*plan.ways}):
        await each(way, partial(_heard, house, phone, way))
    if "commands" in plan.ways:
        for arguments in COMMANDS:
            await command(*arguments)
    await house.hang_up()
    if "commands" in plan.ways:
        await house.stop()
        await command("restore", "{state}.tar.gz")
        await house.start()


async def _asked(box: Box, text: str) -> dict:
    await asyncio.sleep(0.05)
    answer = await box.ask(text)
    return {"ms": answer["ms"], "skill": answer["skill"], "reply": answer["reply"]}


async def _heard(house: House, phone: Phone, way: str, text: str) -> dict:
    """From the last word, or the press of the key, to the first sound at the phone."""
    await house.api("DELETE", f"/api/rooms/{ROOM}/events")
    if way == "voice":
        began = (await phone.speak(await asyncio.to_thread(synthesise, text))).ended_at
    else:
        began = time.time()
        await phone.type(text)
    waited_s = await phone.wait_for_sound() - began
    await phone.rpc("roomtone.interrupt")
    reply = await house.wait_for_event(ROOM, "replied")
    await house.request("POST", f"/api/rooms/{ROOM}/media", {"action": "stop"})
    await phone.listen_for(0.8)
    return {"ms": 1000 * waited_s, "skill": reply.get("skill"), "reply": reply["text"]}
