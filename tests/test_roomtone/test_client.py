import pytest
from aiohttp import web
from pydantic import SecretStr

from roomtone.client import Client, Refused, Unreachable
from roomtone.events import Heard
from tests.support.front_door import FrontDoor, shared_door
from tests.support.stand_in_worker import agent_in
from token_server import limits


@pytest.fixture(scope="module")
async def door(tmp_path_factory):
    async with shared_door(tmp_path_factory.mktemp("door")) as door:
        yield door


async def test_it_reads_every_page_of_events_and_follows_new_ones(door, monkeypatch):
    monkeypatch.setattr(limits, "EVENTS_PER_PAGE", 2)
    async with Client(door.settings) as client, agent_in(door, "küche") as agent:
        for text in "abcde":
            await agent.record(Heard(text=text, speaker="Ada"))
        events = await client.events("Küche")
        assert [event["text"] for event in events] == list("abcde")

        await agent.record(Heard(text="f", speaker="Ada"))
        following = client.follow("Küche", after=events[-1]["offset"])
        assert (await anext(following))["text"] == "f"
        await following.aclose()


async def test_an_unhealthy_box_is_no_error_but_a_refusal_is(door):
    async with Client(door.settings) as client:
        assert await client.health() == {"livekit": False, "agent": False, "llm": False}
        with pytest.raises(Refused, match="no room called 'attic'") as refused:
            await client.dismiss("attic")
    assert (refused.value.status, refused.value.code) == (404, "no_such_room")


async def test_the_wrong_key_names_the_settings_to_check(door):
    async with Client(door.settings.model_copy(update={"api_key": SecretStr("another")})) as client:
        with pytest.raises(Refused, match="ROOMTONE_API_KEY"):
            await client.rooms()


async def test_no_server_and_another_program_are_told_apart(tmp_path, aiohttp_server):
    settings = FrontDoor(tmp_path).settings
    async with Client(settings) as client:
        with pytest.raises(Unreachable, match="roomtone up"):
            await client.rooms()
        await aiohttp_server(web.Application(), port=settings.http_port)
        with pytest.raises(Unreachable, match="other than roomtone"):
            await client.rooms()
