"""Asks both, each from the same state of the house, and times the lamp."""

import random
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from agent.meaning.classifier import topic_of
from bench.home.scoring import LIGHTS, ROOM, SOCKET, VACUUM, Expected, changes, expected_of, is_right
from bench.requests.box import Box
from bench.requests.data import Labelled, requests
from bench.requests.labels import intent_of
from bench.results import Results
from tests.support.home_assistant.server import HOUSE, HomeAssistant
from tests.support.house import House
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

LAMP = "light.office_rgbw_lights"
SIZES, TRIALS = (50, 2000), 12


@dataclass(frozen=True)
class Plan:
    part: str
    others: int


async def measure(plan: Plan, results: Results) -> None:
    labelled = [one for one in requests(plan.part) if intent_of(one)]  # type: ignore[arg-type]
    random.Random(0).shuffle(labelled)
    with tempfile.TemporaryDirectory() as folder:
        async with (
            HomeAssistant(Path(folder)) as ha,
            ScriptedModel() as model,
            House(model, **ha.variables) as house,
        ):
            box = Box(house, ROOM.lower())
            await box.api("POST", f"/api/rooms/{box.room}/agent")
            await _devices(ha, box, labelled, results)
            await _others(
                ha,
                box,
                [one for one in labelled if topic_of(intent_of(one) or "") != "home"][: plan.others],
                results,
            )
            if plan.part == "held_out":
                await _sizes(ha, box, results)
                await _spoken(ha, house, model, results)


async def _reset(ha: HomeAssistant, expected: Expected) -> dict[str, dict]:
    if expected.effect == "on":
        await ha.call("homeassistant.turn_off", [*LIGHTS, SOCKET])
    else:
        await ha.call(
            "light.turn_on",
            LIGHTS,
            brightness_pct=60 if expected.effect == "dimmer" else 40,
            hs_color=[77, 33],
        )
        await ha.call("switch.turn_on", SOCKET)
    await ha.call("vacuum.stop", VACUUM)
    return await ha.states()


async def _devices(ha: HomeAssistant, box: Box, labelled: list[Labelled], results: Results) -> None:
    async with ha.socket() as socket:
        device = (await socket.command("config/entity_registry/get", entity_id=LAMP))["device_id"]
    for request in labelled:
        if not (expected := expected_of(request)):
            continue
        before, answer = await _reset(ha, expected), await box.ask(request.text)
        ours = is_right(expected, changes(before, await ha.states()))
        await box.ask("Never mind.")
        before = await _reset(ha, expected)
        await ha.rest(
            "POST", "conversation/process", {"text": request.text, "language": "en", "device_id": device}
        )
        theirs = is_right(expected, changes(before, await ha.states()))
        results.add("device", text=request.text, label=request.label, ours=ours, theirs=theirs, **answer)


async def _others(ha: HomeAssistant, box: Box, others: list[Labelled], results: Results) -> None:
    before = await ha.states()
    for request in others:
        answer, after = await box.ask(request.text), await ha.states()
        results.add(
            "other", text=request.text, label=request.label, switched=sorted(changes(before, after)), **answer
        )
        before = after
        if answer["reply"].endswith("?") or answer["skill"] == "home":
            await box.ask("Never mind.")
    await box.empty()


async def _sizes(ha: HomeAssistant, box: Box, results: Results) -> None:
    have = len(HOUSE)
    for size in SIZES:
        added = [f"light.extra_{number}" for number in range(have, size)]
        for number, entity in enumerate(added):
            name = (
                f"{('Red', 'North', 'Spare', 'Garden')[number % 4]} "
                f"{('Lamp', 'Light', 'Strip')[number % 3]} {entity[12:]}"
            )
            await ha.rest("POST", f"states/{entity}", {"state": "off", "attributes": {"friendly_name": name}})
        await ha.expose(added)
        await ha.rest("POST", f"states/sensor.size_{size}", {"state": "0"})  # so that it is read again
        have = size

        async def is_known(size: int = size) -> bool:
            return len((await box.api("GET", "/api/home"))["entities"]) == size

        await until(is_known, "the entities", 60, every_s=0.5)
        for trial in range(3 * TRIALS + 2):
            answer = await box.ask(f"Turn {('on', 'off')[trial % 2]} the lamp.")
            if trial > 1:
                results.add("size", entities=size, **answer)


async def _spoken(ha: HomeAssistant, house: House, model: ScriptedModel, results: Results) -> None:
    model.first_token_s, model.tokens_per_s = 0.12, 50  # the paced model of the latency benchmark
    phone = await house.join(ROOM.lower())
    for _ in range(TRIALS):
        await ha.call("light.turn_off", LAMP)
        speech = await phone.speak("turn-on-the-lamp.flac")
        await phone.listen()
        lamp = (await ha.states())[LAMP]
        if lamp["state"] == "on":
            changed_at = datetime.fromisoformat(lamp["last_changed"]).timestamp()
            results.add("lamp", ms=1000 * (changed_at - speech.ended_at))
        speech = await phone.speak("how-old-is-the-brooklyn-bridge.flac")
        results.add("talk", ms=1000 * (await phone.wait_for_sound() - speech.ended_at))
        await phone.listen()
