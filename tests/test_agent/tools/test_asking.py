"""A yes is for one question, and each call is run once."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from agent.dialog.recovery import recovery_of
from agent.link.kept import Kept
from agent.tools.tool import Delivery, Tool
from agent.tools.toolbox import Toolbox
from roomtone import events
from roomtone.link import Effects, Keep
from roomtone.settings import Settings
from tests.support.scripted_model import calling, tool_results, tools_in
from tests.support.tool_room import tool_room
from tests.support.waiting import until

WHAT = {"type": "object", "properties": {"what": {"type": "string"}}}
FINE = {"deltas": [{"content": "Fine."}], "finish_reason": "stop"}


@pytest.fixture
async def room():
    ran, sent = [], []

    async def run(_context, arguments):
        ran.append(arguments.get("what"))
        return f"Result {len(ran)}."

    tools = [
        Tool("wipe", "", WHAT, run, needs_yes=True),
        Tool("roll", "", WHAT, run),
        Tool("look", "", WHAT, run, is_read_only=True),
        Tool("timer", "", WHAT, run, speaks=True),
    ]
    async with tool_room(lambda: tools, kept=Kept(sent.append)) as room:
        room.ran, room.tools, room.sent = ran, tools, sent
        yield room


def said(turn_id: str, text: str, **more) -> events.Replied:
    return events.Replied(turn_id=turn_id, text=text, spoken=text, **more)


def in_s(seconds: float) -> datetime:
    return datetime.now(UTC) + timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "flaw",
    [
        {"began_at": in_s(-3600)},
        {"last_reply": said("intercom", "Are you coming to dinner?", kind="announcement")},
        {"level": 0.02},
        {"level": 0.2, "last_reply": said("asked", "Let me", interrupted=True)},
    ],
    ids=["sent before it", "after an announcement", "20 dB softer", "before it was heard"],
)
async def test_a_yes_that_may_be_for_something_else_gets_the_question_again(room, flaw):
    room.model.will_follow([calling(("wipe", {"what": "disk"})), FINE])
    question = await room.ask("Wipe it", "asked", delivery=Delivery(in_s(0), 0.2))
    yes = Delivery(in_s(0), last_reply=said("asked", question))

    assert await room.ask("OK", "doubted", delivery=replace(yes, **flaw)) == question
    assert not room.ran
    heard = said("doubted", question[:-3], interrupted=True)
    assert await room.ask("Yes", delivery=Delivery(in_s(0), 0.1, last_reply=heard)) == "Fine."
    assert room.ran == ["disk"]


@pytest.mark.parametrize("second_tap", ["on the old button", "on the new button", "typed"])
async def test_a_double_tap_does_not_approve_the_next_call(room, second_tap):
    room.model.will_follow([calling(("wipe", {"what": "notes"}), ("wipe", {"what": "photos"})), FINE])
    await room.ask("Wipe both")
    first, tap = room.toolbox.awaiting, in_s(0)
    await room.ask("Yes", delivery=Delivery(tap, button=first))
    button = {"on the old button": first, "on the new button": room.toolbox.awaiting}.get(second_tap)
    await room.ask("Yes", delivery=Delivery(tap + timedelta(seconds=0.3), button=button))
    assert room.ran == ["notes"]

    await room.ask("Yes", delivery=Delivery(in_s(2), button=room.toolbox.awaiting))
    assert room.ran == ["notes", "photos"]


async def test_a_guest_gets_no_tools_and_neither_answers_nor_ends_a_members_question(room):
    room.model.will_call("wipe", {"what": "disk"}, when="Wipe")
    await room.ask("Wipe it")
    for words in ("Yes", "No", "Wipe it for me", "Hello"):
        await room.ask(words, is_guest=True)
    assert tools_in(room.model.requests[-1]) == ["timer"]
    assert not room.ran and room.toolbox.awaiting


async def test_the_next_agent_takes_the_yes_and_goes_on_with_the_rest(room):
    room.model.will_follow(
        [calling(("roll", {"what": "a"}), ("wipe", {"what": "b"}), ("roll", {"what": "c"})), FINE]
    )
    await room.ask("Go")
    kept = Kept()
    kept.take_over([Keep.model_validate_json(room.sent[-1].model_dump_json())])
    room.toolbox = Toolbox(Settings(), room.llm_client, lambda: room.tools, print, kept)

    assert await room.ask("Yes") == "Fine."
    assert room.ran == ["a", "b", "c"]
    assert tool_results(room.model.requests[-1]) == ["Result 1.", "Result 2.", "Result 3."]


async def test_two_dice_are_both_thrown_but_only_once(room):
    two = calling(("roll", {}), ("roll", {}))
    room.model.will_follow([two, two, FINE, two, FINE])
    await room.ask("Throw two", "turn")
    await room.ask("Throw two dice", "turn")
    assert tool_results(room.model.requests[-1]) == ["Result 1.", "Result 2."]
    assert len(room.ran) == 2


async def test_a_call_that_the_token_server_does_not_allow_is_not_run(room):
    async def refuse(_event) -> bool:
        return False

    assert "did not work" in await room.toolbox.call("roll", {}, replace(room.context(), begin=refuse))
    assert not room.ran


def journal_of(name: str, *statuses: str) -> list[events.Tool]:
    call = events.Tool(name=name, status="started", arguments={"what": "x"}, result="Six.")
    return [call.model_copy(update={"status": status}) for status in statuses]


async def test_a_recovered_turn_gives_the_model_the_result_and_does_not_call_again(room):
    effects = Effects(calls=journal_of("roll", "started", "done"))
    recovery = recovery_of(effects, None, room.tools, [], room.context())
    room.model.will_follow([calling(("roll", {"what": "x"})), FINE])
    assert await room.ask("Roll", earlier_calls=recovery.calls) == "Fine."
    assert tool_results(room.model.requests[0]) == ["Six."] and not room.ran


@pytest.mark.parametrize("statuses", [["started"], ["started", "cancelled"]])
async def test_an_unfinished_call_is_owned_up_to_unless_it_only_reads(room, statuses):
    def recovered(name: str):
        return recovery_of(Effects(calls=journal_of(name, *statuses)), None, room.tools, [], room.context())

    assert "don't know whether it worked" in recovered("roll").report and not recovered("roll").calls
    assert not recovered("look").report


async def test_a_yes_with_a_pause_in_it_gets_the_result_of_its_one_call(room):
    room.model.will_call("wipe", {"what": "x"}, when="Wipe")
    await room.ask("Wipe it")
    await room.ask("Yes,", "same")
    effects = Effects(calls=room.toolbox.approved_in("same"))
    again = recovery_of(effects, None, room.tools, [], room.context())
    assert await room.ask("Yes, please.", "same", earlier_calls=again.calls) == "Result 1."
    assert room.ran == ["x"] and not room.toolbox.approved_in("another")


async def test_a_call_that_was_under_way_when_they_spoke_on_is_not_sent_again(room):
    async def slow(_context, _arguments):
        room.ran.append("note")
        await asyncio.Future()

    room.tools.append(Tool("note", "", WHAT, slow))
    room.model.will_call("note", {})
    first = asyncio.create_task(room.ask("Add a note", "same"))
    await until(lambda: room.ran, "the call to go out")
    first.cancel()
    await asyncio.wait([first])
    assert "don't know whether it worked" in await room.ask("Add a note, please", "same")
    assert room.ran == ["note"]
