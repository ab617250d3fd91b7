import asyncio

import pytest

from agent.tools.loop import Limits
from agent.tools.tool import Tool
from roomtone.settings import Settings
from tests.support.scripted_model import ScriptedModel, tools_in
from tests.support.tool_room import tool_room
from tests.support.waiting import until


@pytest.fixture
async def room():
    may_finish = asyncio.Event()

    async def look_up(context, arguments):
        await may_finish.wait()
        return "The ferry leaves at nine."

    tools = [Tool("look_up", "", {}, look_up), Tool("wipe", "", {}, look_up, needs_yes=True)]
    async with ScriptedModel() as clever:
        settings = Settings(job_llm_url=clever.url, job_llm_model="clever")
        async with tool_room(lambda: tools, settings) as room:
            clever.will_call("look_up", {})
            room.clever, room.may_finish, room.tools = clever, may_finish, tools
            yield room


async def call(room, name, **arguments):
    return await room.toolbox.call(name, arguments, room.context())


async def test_a_job_runs_on_its_own_model_while_the_talk_goes_on(room):
    room.model.will_call("hand_off", {"task": "Find the first ferry."}, when="ferry")
    assert "I'm on it" in await room.ask("Look into the ferry")
    await until(lambda: room.statuses("look_up"), "the job to call its tool", 5)
    assert await room.ask("Hello") == "This is the scripted answer."
    assert await call(room, "job_status") == "I'm still working on this: Find the first ferry."
    assert not room.announced

    room.may_finish.set()
    await until(lambda: not room.toolbox.is_working, "the job to end", 5)
    assert room.announced == ["The ferry leaves at nine."] == [await call(room, "job_status")]
    assert room.statuses("job") == ["started", "done"]
    assert (room.clever.requests[0]["model"], tools_in(room.clever.requests[0])) == ("clever", ["look_up"])


async def test_jobs_are_limited_and_cancelled_by_what_they_are_about(room):
    for task in ("Find the first ferry", "Compare some kettles", "Plan a picnic"):
        await call(room, "hand_off", task=task)
    assert "too many" in await call(room, "hand_off", task="One more")
    assert "Which job" in await call(room, "cancel_job")
    assert (
        await call(room, "cancel_job", about="kettles")
        == "I've stopped working on this: Compare some kettles."
    )
    await call(room, "cancel_job", about="all")
    assert "not working" in await call(room, "cancel_job")
    assert room.statuses("job").count("cancelled") == 3 and not room.announced


async def test_a_job_that_fails_says_so_and_names_its_own_setting(room):
    room.clever.key = "another"
    await call(room, "hand_off", task="Plan a picnic")
    [said] = await until(lambda: room.announced, "the failure to be told", 5)
    assert said.startswith("Sorry, I could not finish this: Plan a picnic.")
    assert "ROOMTONE_JOB_LLM_KEY" in next(event.remedy for event in room.events if event.type == "fault")


async def test_a_consultation_is_answered_once_either_in_its_turn_or_later(room):
    async with tool_room(lambda: room.tools, limits=Limits(4, 0.01)) as hasty:
        hasty.model.will_call("look_up", {})
        assert "I'm on it" in await hasty.toolbox.consult("When is the ferry?", hasty.context())
        room.may_finish.set()
        assert await until(lambda: hasty.announced, "the late answer") == ["The ferry leaves at nine."]

    assert await room.toolbox.consult("When is the ferry?", room.context()) == "The ferry leaves at nine."
    assert not room.announced
