"""Calls as models really write them, from the model's server to the household's store."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agent.llm.faults import SpokenFault
from agent.tools.arguments import mended
from tests.cases import load_cases
from tests.support.scripted_model import calling
from tests.support.tool_room import tool_room

CASES = {case["name"]: case for case in load_cases("formats")["tool_calls"]}
ZONE = ZoneInfo("Asia/Kolkata")


async def answer(say, step):
    async with tool_room(lambda: say.skills.tools) as room:
        room.model.will_follow([step])
        context = await say.context("Do it")
        reply = room.toolbox.reply(room.prompt("Do it"), context)
        parts = [part async for part in reply]
        assert len(room.model.requests) == 1 and not any(isinstance(part, SpokenFault) for part in parts)
    return "".join(parts).strip()


def step_of(case):
    if "content" in case:
        return {"deltas": [{"content": character} for character in case["content"]], "finish_reason": "stop"}
    return calling((case["tool"], case["arguments"]))


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "shopping" in case["right"]])
async def test_the_leeks_get_on_the_list(say, name):
    assert await answer(say, step_of(CASES[name])) == "Added leeks to the shopping list."
    assert [item.text for item in (await say.household.lists())["shopping"]] == ["leeks"]


async def test_several_items_in_one_text_are_several(say):
    await answer(say, calling(("list", {"action": "add", "items": "leeks, 1,5 l milk"})))
    assert [item.text for item in (await say.household.lists())["shopping"]] == ["leeks", "1,5 l milk"]


@pytest.mark.parametrize(
    ("step", "seconds"),
    [
        (step_of(CASES["empty-optional"]), 600),
        (step_of(CASES["timer-as-clock"]), 600),
        (calling(("timer", {"action": "Set", "when": "1:30:00", "kind": "timer"})), 5400),
        (calling(("timer", {"action": "set", "when": "PT1M30S"})), 90),
    ],
)
async def test_a_timer_gets_its_length(say, step, seconds):
    await answer(say, step)
    assert [timer.seconds for timer in await say.household.timers()] == [seconds]


@pytest.mark.parametrize("time", ["T10:00:00", " 10:00", "T04:30:00Z", "T05:30:00+01:00"])
async def test_a_reminder_is_set_for_an_iso_time(say, time):
    day = datetime.now(ZONE).date() + timedelta(60)  # The case's own date will not stay in the future.
    await answer(say, calling(("timer", CASES["iso-time"]["arguments"] | {"when": f"{day}{time}"})))
    [timer] = await say.household.timers()
    assert (timer.kind, timer.label) == ("reminder", "rent")
    assert f"{timer.due.astimezone(ZONE):%Y-%m-%d %H:%M}" == f"{day} 10:00"


async def test_an_iso_time_that_has_passed_sets_nothing(say):
    said = await answer(say, calling(("timer", {"action": "set", "when": "2020-03-03T10:00:00"})))
    assert "passed" in said and not await say.household.timers()


def test_a_quoted_number_fits_a_nullable_integer():
    case, level = CASES["quoted-nullable-integer"], {"anyOf": [{"type": "integer"}, {"type": "null"}]}
    assert mended(case["arguments"], {"properties": {"level": level}}) == case["right"]
