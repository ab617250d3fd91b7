"""Which worker takes the next room, and when a room is handed on."""

import asyncio

import pytest

from roomtone import link
from tests.support.stand_in_worker import Link, status
from tests.support.waiting import until
from token_server.dispatch.workers import DOUBTED_S, PROMISED_S, Worker, Workers


def connected(*statuses: link.WorkerStatus) -> Workers:
    workers = Workers()
    for one in statuses:
        workers.connected.append(Worker(send=None))
        workers.connected[-1].report(one, now_s=0)
    return workers


def test_rooms_that_come_together_fill_workers_by_their_share_of_capacity():
    workers = connected(status(2, id="small"), status(4, id="large"))
    chosen = [workers.choose(room, 0) for room in "abcdefg"]
    assert chosen == ["large", "small", "large", "large", "small", "large", None]


def test_a_room_that_never_came_stops_counting():
    workers = connected(status(1, id="only"))
    assert [workers.choose(room, 0) for room in "aab"] == ["only", "only", None]
    workers.connected[0].report(status(1, id="only"), PROMISED_S)
    assert workers.choose("b", PROMISED_S) == "only"


@pytest.mark.parametrize("state", [{"overloaded": True}, {"leaving": True}])
def test_a_worker_that_takes_no_new_rooms_keeps_only_its_own_places(state):
    workers = connected(status(8, id="shut", rooms=["a"], **state), status(2, id="open", rooms=["b"]))
    assert (workers.capacity, workers.places) == (10, 3)
    assert [workers.choose(room, 0) for room in "cd"] == ["open", None]


def test_a_worker_that_has_fallen_silent_is_chosen_last():
    workers = connected(status(id="silent"), status(id="busier", rooms=["a", "b"]))
    workers.connected[1].report(workers.connected[1].status, DOUBTED_S)
    assert workers.choose("c", DOUBTED_S + 0.1) == "busier"


async def test_under_overload_a_new_room_is_refused_and_the_box_stays_healthy(new_door, livekit):
    async def is_refused() -> bool:
        return (await new_door.request("POST", "/api/token", {"room_name": "den"})).status == 503

    async def is_admitted() -> bool:
        return not await is_refused()

    async def is_healthy() -> bool:
        return (await new_door.request("GET", "/healthz")).status == 200

    await livekit.enter("hall")
    async with Link(new_door, "control") as control, livekit.agent("hall"):
        await control.send(status(rooms=["hall"], overloaded=True))
        await until(is_healthy, "the worker to be seen")
        assert await new_door.refusal("POST", "/api/token", {"room_name": "den"}) == (503, "busy")
        assert await new_door.token("hall")

        await control.send(status(rooms=["hall"]))
        await until(is_admitted, "the overload to pass")


async def test_a_room_is_handed_on_only_between_turns_and_only_if_another_worker_has_a_place(
    new_door, livekit
):
    leaving = status(id="old", rooms=["hall"], leaving=True)

    async def is_relief_possible() -> bool:
        await old.send(leaving)
        return (await old.receive()).possible

    await livekit.enter("hall")
    async with (
        Link(new_door, "control") as old,
        Link(new_door, "control") as new,
        livekit.agent("hall") as job,
    ):
        assert not await is_relief_possible()
        await job.send(link.Offer())
        saying = asyncio.create_task(new_door.api("POST", "/api/rooms/hall/say", {"text": "Dinner."}))
        say = await job.receive()
        assert isinstance(say, link.Say)

        await new.send(status(id="new"))
        await until(is_relief_possible, "the new worker to be seen")
        await job.send(link.Offer())  # It crossed the order on its way.
        await job.send(link.Done(turn_id=say.turn_id, heard=True))
        assert await saying == {"heard": True}
        assert (await new_door.room("hall"))["agent"]

        await job.send(link.Offer())
        assert isinstance(await job.receive(), link.Leave)
        async with livekit.agent("hall", "agent-2") as successor:
            assert not successor.welcome.after_outage
