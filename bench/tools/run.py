"""SmolLM2-1.7B on the box's own Ollama, with the tools of `server.py`."""

import contextlib
import itertools
import json
import re
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

import psutil

from agent.llm.prompt import system_prompt
from agent.stt.whisper.files import whisper_folder
from bench.latency import material
from bench.latency.proxy import Proxy
from bench.latency.rig import media_server
from bench.latency.systems import LiveKitAgents, Shared
from bench.results import ROOT, Results
from bench.tools.server import server
from roomtone import hub
from roomtone.rooms import RoomSettings
from roomtone_cli.llm import importing
from tests.support.house import House
from tests.support.phone import Phone
from tests.support.recordings import piper_voice_path, small_settings, synthesise

PARTS = ("calls", "spoken", "rooms")
MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
TURNS = 20
SPOKEN_TURNS = 6
STOCK_TOKENS = 60  # More than its first sentence, which is all that is timed.
_ANIMALS = "otters owls bees whales foxes crows ants seals bats moles hares toads wolves swans crabs geese"
_ABOUT = (
    "Tell me one thing about {}.",
    "Where do {} sleep?",
    "What do young {} learn first?",
    "Are {} clever?",
)


@dataclass(frozen=True)
class Plan:
    parts: list[str]
    requests: str


async def measure(plan: Plan, results: Results) -> None:
    requests = tomllib.loads(Path(__file__).with_name("requests.toml").read_text())[plan.requests]
    if {"calls", "spoken"} & set(plan.parts):
        async with house_with_tools() as house:
            if "calls" in plan.parts:
                await _calls(house, requests, results)
            if "spoken" in plan.parts:
                await _spoken(house, requests["talk"][:SPOKEN_TURNS], results)
    if "rooms" in plan.parts:
        async with House() as house:
            await _rooms(house, results)


def house_with_tools() -> House:
    settings = small_settings()
    folder = hub.fetch(settings, MODEL, importing.SMOLLM2_FILES)
    # In a store of its own, or the small profile would take it for the best model installed.
    house = House(ROOMTONE_LLM_MODEL=str(folder), OLLAMA_MODELS=str(settings.cache_dir / "ollama-with-tools"))
    own = {"command": sys.executable, "args": [str(ROOT / "bench" / "tools" / "server.py")], "trusted": ["*"]}
    (house.folder / "mcp.json").write_text(json.dumps({"mcpServers": {"household": own}}))
    return house


async def _asked(house: House, room: str, text: str) -> dict:
    began = time.perf_counter()
    answer = await house.ask(room, text)
    took_ms, turn = 1000 * (time.perf_counter() - began), {"turn_id": answer["turn_id"]}
    calls = await house.events(room, "tool", status="done", **turn)
    stages = (await house.wait_for_event(room, "replied", **turn))["stages_ms"]
    print(
        f"{took_ms:6.0f} {text} {[(one['name'], one['arguments']) for one in calls]} {answer['reply']}",
        flush=True,
    )
    return {"text": text, "ms": took_ms, "first_token_ms": stages.get("first_token"), "calls": calls} | answer


async def _calls(house: House, requests: dict, results: Results) -> None:
    """Plain talk comes first, and after every third call."""
    talk = iter(requests["talk"])
    for number, (text, name, patterns) in enumerate(requests["calls"]):
        if number % 3 == 0 and (plain := next(talk, None)):
            results.add("talk", **await _asked(house, "home", plain))
        answer = await _asked(house, "home", text)
        is_right = [call["name"] for call in answer["calls"]] == [name] and all(
            re.search(pattern, str(answer["calls"][0]["arguments"].get(key)), re.IGNORECASE)
            for key, pattern in patterns.items()
        )
        results.add("call", is_right=is_right, **answer)


async def _spoken(house: House, texts: list[str], results: Results) -> None:
    async def talk(phone: Phone, system: str) -> None:
        phone.microphone.background = material.room_noise()
        for text in texts:
            speech = await phone.speak(synthesise(text))
            with contextlib.suppress(TimeoutError):
                waited_s = await phone.wait_for_sound(20) - speech.ended_at
                results.add("spoken", system=system, text=text, ms=1000 * waited_s)
            await phone.listen(120, quiet_s=2.0)

    await talk(await house.join("porch"), "roomtone")
    await house.hang_up()

    model = json.loads((house.data_dir / "model.json").read_text())["model"]
    address = psutil.Process(house.pid("ollama")).environ()["OLLAMA_HOST"]
    settings, url = small_settings(), f"http://{address}/v1"
    tools = tuple(
        {"name": one.name, "description": one.description, "parameters": one.input_schema}
        for one in await server.list_tools()
    )
    prompt = system_prompt(settings.assistant_name, RoomSettings())
    async with contextlib.AsyncExitStack() as stack:
        proxy = await stack.enter_async_context(Proxy({"real": url}, STOCK_TOKENS))
        shared = Shared(
            proxy,
            {"real": model},
            whisper_folder(settings, "base"),
            piper_voice_path(),
            prompt,
            results.folder,
            tools,
        )
        stock = LiveKitAgents("stock", shared, await stack.enter_async_context(media_server()))
        await stock.start(stack)
        async with stock.conversation("real") as phone:
            # It gives up while the model reads the tools, and is not timed until they are cached.
            for _ in range(6):
                await phone.speak(synthesise("Good morning to you."))
                with contextlib.suppress(TimeoutError):
                    await phone.wait_for_sound(30)
                    break
            await phone.listen(120, quiet_s=2.0)
            await talk(phone, "stock")


async def _rooms(house: House, results: Results) -> None:
    texts = (form.format(animal) for form, animal in itertools.product(_ABOUT, _ANIMALS.split()))
    for rooms in (["hall"], ["study", "porch"]):
        for room in rooms:
            await house.api("POST", f"/api/rooms/{room}/agent")
        for room in rooms * TURNS:
            results.add("turn", rooms=len(rooms), **await _asked(house, room, next(texts)))
