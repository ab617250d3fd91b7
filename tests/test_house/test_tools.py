"""Tools of real MCP servers, as a phone in the room meets them."""

import json

import pytest

from tests.support.house import House, free_ports
from tests.support.mcp_servers import everything_over_http, script_of
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until
from token_server.dispatch.rules import LINGER_S

pytestmark = pytest.mark.slow


def write_mcp_file(house, **servers):
    (house.folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))


async def test_servers_on_both_transports_a_tapped_yes_and_a_background_job(room):
    async def answer_to(asking):
        after = max((event["offset"] for event in await house.events(room)), default=0)
        await asking
        reply = await house.wait_for_event(room, "replied", after=after, kind="answer", within_s=60)
        await phone.wait_for_state("listening")
        return reply["text"]

    port = free_ports(1)
    async with ScriptedModel() as llm, everything_over_http(port):
        house = House(llm)
        note = house.folder.resolve() / "note.txt"
        write_mcp_file(
            house,
            sums={"url": f"http://127.0.0.1:{port}/mcp", "allowedTools": ["get-sum"]},
            files={
                "command": "node",
                "args": [await script_of("filesystem"), "."],
                "allowedTools": ["write_file"],
            },
        )
        llm.will_call("get-sum", {"a": 2, "b": 3}, when="sum")
        llm.will_call("write_file", {"path": "note.txt", "content": "leeks"}, when="leeks")
        llm.will_call("hand_off", {"task": "Find the sum."}, when="background")
        async with house:
            phone = await house.join(room, microphone=False)
            assert "Shall I?" in await answer_to(phone.type("Put leeks in a file."))
            asked = await house.wait_for_event(room, "tool", status="awaiting")
            assert not note.exists()
            await phone.rpc("roomtone.confirm", json.dumps({"call_id": asked["call_id"], "yes": True}))
            await house.wait_for_event(room, "tool", call_id=asked["call_id"], status="done")
            assert note.read_text() == "leeks"
            await house.wait_for_event(room, "replied", count=2)

            assert "on it" in await answer_to(phone.type("Work it out in the background."))
            assert "is 5" in (await house.wait_for_event(room, "replied", kind="announcement"))["text"]
            assert await house.events(room, "tool", name="get-sum", status="done")
            await house.hang_up()
            await house.stop()
            assert await until(lambda: not house.processes(), "the MCP server to end with the worker")


async def test_a_background_job_keeps_the_agent_in_an_empty_room_until_it_is_done(house, llm, room):
    async def has_left() -> bool:
        return not (await house.api("GET", f"/api/rooms/{room}"))["agent"]

    llm.will_call("hand_off", {"task": "Count the otters."}, when="Look into")
    llm.will_stream("Nine otters.", when="Count the otters.", delay_s=LINGER_S + 3)

    await house.ask(room, "Look into the river for me.")
    await until(has_left, "the agent to leave", 60, every_s=0.2)

    assert [event["status"] for event in await house.events(room, "tool", name="job")] == ["started", "done"]
    assert await house.events(room, "replied", kind="announcement", text="Nine otters.")
