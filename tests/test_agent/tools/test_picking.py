"""Which tools the model is told of, where in its prompt, and how much of their results."""

import asyncio
import json

import pytest

from agent.llm.client import LlmClient
from agent.llm.dialect import forget_lessons
from agent.llm.prompt import Message, Prompt
from agent.tools.excerpts import excerpt
from agent.tools.picking import ToolPicker
from agent.tools.tool import Tool
from agent.tools.toolbox import Toolbox
from roomtone.model_choice import ModelChoice
from roomtone.model_speed import Speed
from roomtone.settings import Settings
from tests.support.everyday_talk import router
from tests.support.scripted_model import last_user_text, tool_results
from tests.support.turn_context import turn_context
from tests.support.waiting import until

ran = []


def tool(name: str, description: str, **properties: str) -> Tool:
    async def run(_, arguments):
        ran.append((name, arguments))
        return "It is done."

    schema = {
        "properties": {key: {"type": kind} for key, kind in properties.items()},
        "required": list(properties),
    }
    return Tool(name, description, schema, run)


TOOLS = [
    tool("get_tides", "Get the times of high and low tide at a harbour.", harbour="string"),
    tool("feed_fish", "Dispense food into the aquarium."),
    tool("start_sauna", "Heat the sauna to a temperature.", degrees="integer"),
    tool("get_sauna", "Get the sauna's current temperature."),
    tool("page", "Send a pager message to a person.", to="string"),
]


@pytest.mark.parametrize(
    ("said", "names", "is_plain"),
    [
        ("When is high tide in Whitby?", ["get_tides"], True),
        ("Feed the fish.", ["feed_fish"], True),
        ("How hot is the sauna?", ["get_sauna"], True),
        ("Should we feed the fish?", ["feed_fish"], False),
        ("Feed the fish and check the tide in Whitby.", ["feed_fish", "get_tides"], False),
        ("Don't feed the fish.", [], False),
        ("Why are there tides?", [], False),
        ("Who wrote Middlemarch?", [], False),
    ],
)
def test_only_those_that_bear_on_the_request(said, names, is_plain):
    pick = ToolPicker(router().classifier).pick(said, TOOLS)
    assert (sorted(one.name for one in pick.tools), pick.is_plain) == (names, is_plain)


@pytest.fixture
async def ask(llm):
    client = LlmClient(ModelChoice(llm.url, "scripted", speed=Speed(50, 15)))
    toolbox = Toolbox(Settings(), client, lambda: TOOLS, print, picker=ToolPicker(router().classifier))
    ran.clear()

    async def ask(text: str, **context) -> str:
        prompt = Prompt(
            "You are Juniper.",
            (Message("user", "Hello."), Message("assistant", "Hi."), Message("user", text)),
        )
        parts = toolbox.reply(prompt, turn_context(text, lambda _: None, **context))
        return "".join([part async for part in parts if isinstance(part, str)])

    yield ask
    await client.aclose()


def answering(*shaped: dict):
    left = list(shaped)
    return lambda body: (
        json.dumps(left.pop(0)) if "response_format" in body else (tool_results(body) or ["Talk."])[-1]
    )


async def test_plain_talk_carries_no_tool_and_a_call_keeps_its_prefix(llm, ask):
    llm.responder = answering({"harbour": "Whitby"})
    assert await ask("Who wrote Middlemarch?") == "Talk."
    assert await ask("When is high tide in Whitby?") == "It is done."

    talk, arguments, answer = llm.requests
    assert ran == [("get_tides", {"harbour": "Whitby"})] and "tide" not in str(talk)
    assert talk["messages"][:3] == arguments["messages"][:3] == answer["messages"][:3]
    assert not any("tools" in body for body in llm.requests)
    assert arguments["response_format"]["json_schema"]["schema"]["required"] == ["harbour"]
    assert "sauna" not in last_user_text(arguments)


async def test_where_it_is_not_plain_the_model_chooses_and_may_want_none(llm, ask):
    llm.responder = answering({"tool": "none"}, {"tool": "none"}, {"tool": "feed_fish"})
    assert await ask("Should we feed the fish?") == "Talk."
    assert await ask("Should we feed the fish?", without_tool="I'm not connected.") == "I'm not connected."
    assert ran == []
    assert await ask("Should we feed the fish?") == "It is done." and ran == [("feed_fish", {})]


async def test_a_number_that_nobody_said_is_not_used(llm, ask):
    llm.responder = answering({"to": "+15551234567"}, {"to": "Omar"}, {"to": "5550142999"})
    await ask("Send a pager message to Omar.")
    await ask("Send a pager message to 555 014 2999.")
    assert ran == [("page", {"to": "Omar"}), ("page", {"to": "5550142999"})]


async def test_a_server_that_keeps_to_no_schema_is_given_the_tool_in_its_own_way(llm, ask):
    refusal = {"status": 400, "body": {"error": {"message": "response_format is not supported"}}}
    llm.quirk = lambda body: refusal if "response_format" in body else None
    llm.will_call("get_tides", {"harbour": "Whitby"})
    try:
        assert [await ask("When is high tide in Whitby?") for _ in range(2)] == ["It is done."] * 2
    finally:
        forget_lessons()
    assert sum("response_format" in body for body in llm.requests) == 1


def test_a_long_result_is_cut_down_to_what_was_asked_about():
    result = "\n".join(f"Shelf {n} holds old magazines and nothing else." for n in range(400))
    found = excerpt(f"{result}\nPassports\nIn the blue folder.\n{result}", "Where are the passports?", 200)
    assert "In the blue folder." in found and len(found) <= 200
    assert excerpt(result, "Read it out", 200).startswith("Shelf 0")
    assert excerpt("Short.", "Where?", 200) == "Short."


async def test_each_room_keeps_its_slot_and_waits_for_a_read_that_was_cancelled(llm):
    choice, prompt = (
        ModelChoice(llm.url, "scripted", slots=2),
        Prompt("You are Juniper.", (Message("user", "Hi."),)),
    )
    hall, den = LlmClient(choice), LlmClient(choice)

    async def reply(client):
        return [part async for part in client.reply(prompt)]

    await hall.warm_again(prompt)
    llm.requests.clear()
    for client in (hall, den, hall, den):
        await reply(client)
    openings = [body["messages"][0]["content"] for body in llm.requests]
    assert openings[:2] == openings[2:]
    assert (
        sorted(openings[:2])
        == sorted(body["messages"][0]["content"] for body in llm.warmups)
        != [openings[0]] * 2
    )

    streams = []
    llm.quirk = lambda _: streams.append(llm.open_streams)
    llm.first_token_s = 0.2
    dropped = asyncio.create_task(reply(hall))
    await until(lambda: streams, "the request")
    dropped.cancel()
    await asyncio.wait([dropped])
    assert llm.open_streams == 1
    await reply(hall)
    assert streams == [0, 0]
    await asyncio.gather(hall.aclose(), den.aclose())
