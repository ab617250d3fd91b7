"""The dispatcher and the signalling proxy against the real LiveKit, with a worker that can misbehave."""

import asyncio
import contextlib

import pytest
from livekit import api, rtc
from livekit.protocol.rtc import SignalResponse

from roomtone.link import AGENT_NAME
from tests.support.front_door import OWNER, FrontDoor, cookie_from
from tests.support.stand_in_worker import StandInWorker
from tests.support.waiting import until
from token_server.dispatch import dispatcher, rules
from token_server.dispatch.livekit import LiveKit

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1000)]  # The first run builds LiveKit.


@pytest.fixture(scope="module")
async def door(tmp_path_factory):
    async with FrontDoor(tmp_path_factory.mktemp("keeper"), ROOMTONE_ACCESS="open") as door, door.livekit():
        yield door


@pytest.fixture(autouse=True)
async def _short_waits_and_no_rooms_left(door, monkeypatch):
    monkeypatch.setattr(rules, "LINGER_S", 1.0)
    monkeypatch.setattr(rules, "FAULT_AFTER_S", 600)  # On a busy machine any agent may be late.
    yield
    for room in (await door.api("GET", "/api/rooms"))["rooms"]:
        await door.api("DELETE", f"/api/rooms/{room['name']}")


@pytest.fixture
async def admin(door):
    keys = door.keys
    async with api.LiveKitAPI(door.settings.livekit_ws_url, keys.livekit_key, keys.livekit_secret) as admin:
        yield admin


@pytest.fixture
async def worker(door):
    async with StandInWorker(door, capacity=2) as worker:
        await until(lambda: is_healthy(door), "the worker to be seen")
        yield worker


async def is_healthy(door) -> bool:
    return (await door.request("GET", "/healthz")).status == 200


@contextlib.asynccontextmanager
async def person_in(door, room, headers=OWNER):
    person = rtc.Room()
    await person.connect(door.url.replace("http", "ws"), await door.token(room, headers=headers))
    try:
        yield person
    finally:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(person.disconnect(), 2)


async def settles_on(admin, door, room, count, other_than=()) -> list[str]:
    """Waits until LiveKit and the token server agree on that many agents, and gives their identities."""
    found = []

    async def agreed() -> bool:
        listed = await admin.room.list_participants(api.ListParticipantsRequest(room=room))
        found[:] = [one.identity for one in listed.participants if one.kind == api.ParticipantInfo.Kind.AGENT]
        fresh = not set(found) & set(other_than)
        return len(found) == count and fresh and (await door.room(room))["agent"] == bool(count)

    await until(agreed, f"{count} agents in {room}", every_s=0.1)
    return found


async def test_a_person_gets_one_agent_which_goes_when_they_do(door, admin, worker, room):
    async with person_in(door, room):
        await settles_on(admin, door, room, 1)
        assert (await door.room(room))["people"] == ["Ada"]
        assert await door.api("POST", f"/api/rooms/{room}/say", {"text": "Hello"}) == {"heard": True}
    await settles_on(admin, door, room, 0)
    assert worker.started == [room]

    async def tidied() -> bool:
        return not [one for one in await admin.agent_dispatch.list_dispatch(room) if one.agent_name]

    await until(tidied, "the dispatch's record to go", every_s=0.1)


async def test_a_settled_room_is_seldom_asked_about_yet_lingers_in_full(
    door, admin, worker, room, monkeypatch
):
    looks, participants = [], LiveKit.participants
    monkeypatch.setattr(LiveKit, "participants", lambda *call: looks.append(call[1]) or participants(*call))
    monkeypatch.setattr(dispatcher, "SETTLED_TIMES_LONGER", 600)
    monkeypatch.setattr(rules, "LINGER_S", 3.0)
    async with person_in(door, room):
        await settles_on(admin, door, room, 1)
        await asyncio.sleep(2)
        looks.clear()
        await asyncio.sleep(rules.LINGER_S)
        assert room not in looks

    await until(lambda: room in looks, "a look")
    await asyncio.sleep(0.3)
    assert (await door.api("GET", f"/api/rooms/{room}"))["agent"]
    await settles_on(admin, door, room, 0)


async def test_a_question_has_an_agent_only_for_the_moment(door, admin, worker, room):
    assert (await door.api("POST", f"/api/rooms/{room}/ask", {"text": "why?"}))["reply"] == "WHY?"
    assert [event["type"] for event in await door.events(room)] == ["heard", "replied"]
    await settles_on(admin, door, room, 0)


async def test_a_standing_dispatch_is_one_agent_and_outlives_livekits_room(door, admin, worker, room):
    answers = await asyncio.gather(*(door.api("POST", f"/api/rooms/{room}/agent") for _ in range(5)))
    assert all(answer["agent"] for answer in answers)
    assert worker.started == [room]
    first = await settles_on(admin, door, room, 1)

    await admin.room.delete_room(api.DeleteRoomRequest(room=room))
    await settles_on(admin, door, room, 1, other_than=first)


async def test_whoever_opens_a_room_livekit_keeps_it_for_a_standing_agent(door, admin):
    async with person_in(door, "by-a-phone"), StandInWorker(door):
        await until(lambda: is_healthy(door), "the worker to be seen")
        await door.api("POST", "/api/rooms/by-the-keeper/agent")
        rooms = (
            await admin.room.list_rooms(api.ListRoomsRequest(names=["by-a-phone", "by-the-keeper"]))
        ).rooms
    assert [min(room.empty_timeout, room.departure_timeout) >= 3600 for room in rooms] == [True, True]


async def test_with_no_worker_the_room_is_told_once_and_a_late_one_is_used(door, admin, room, monkeypatch):
    monkeypatch.setattr(rules, "FAULT_AFTER_S", 1.0)
    async with person_in(door, room):
        await until(lambda: door.events(room), "a fault", every_s=0.1)
        await asyncio.sleep(1.5)
        async with StandInWorker(door):
            await settles_on(admin, door, room, 1)
            [fault] = await door.events(room)
    assert fault["code"] == "no_worker"
    assert "roomtone doctor" in fault["remedy"]


async def test_a_dispatch_that_nobody_takes_is_made_again(door, admin, worker, room):
    worker.dispatches_to_drop = 1
    await door.api("POST", f"/api/rooms/{room}/agent")
    await settles_on(admin, door, room, 1)
    assert (worker.dispatches_to_drop, worker.started) == (0, [room])


async def test_a_hung_agent_is_removed_before_its_successor_comes(door, admin, worker, room, monkeypatch):
    monkeypatch.setattr("roomtone.link.LEASE_S", 2.5)
    async with person_in(door, room) as person:
        hung = await settles_on(admin, door, room, 1)
        await until(lambda: person.remote_participants, "the person to see the agent")
        # LiveKit may tell the person of the two in either order, so its own list is the witness.
        found_there, dispatch = set(), LiveKit.dispatch

        async def look_and_dispatch(livekit, *call):
            found_there.update((await livekit.participants(room)).agents)
            return await dispatch(livekit, *call)

        monkeypatch.setattr(LiveKit, "dispatch", look_and_dispatch)
        worker.hung.update(hung)

        successor = await settles_on(admin, door, room, 1, other_than=hung)
        assert found_there.isdisjoint(hung)
        await until(lambda: list(person.remote_participants) == successor, "the person to see the change")
        await until(lambda: len(worker.after_outage) == 2, "the successor's welcome")
        assert worker.after_outage == [False, True]


async def test_an_agent_that_someone_else_dispatches_is_sent_away(door, admin, worker, room):
    await door.api("POST", f"/api/rooms/{room}/agent")
    first = await settles_on(admin, door, room, 1)
    await admin.agent_dispatch.create_dispatch(
        api.CreateAgentDispatchRequest(agent_name=AGENT_NAME, room=room)
    )
    await until(lambda: len(worker.started) == 2 and len(worker.jobs) == 1, "the second to come and go")
    assert await settles_on(admin, door, room, 1) == first


async def test_a_full_worker_is_busy_until_a_room_empties(door, admin, worker, room, monkeypatch):
    monkeypatch.setattr(rules, "LINGER_S", 600)
    await door.api("POST", "/api/rooms/first/agent")
    async with person_in(door, "second"):
        await settles_on(admin, door, "second", 1)
        assert await door.refusal("POST", "/api/token", {"room_name": room}) == (503, "busy")

    async def admitted() -> bool:
        return (await door.request("POST", "/api/token", {"room_name": room})).status == 200

    await until(admitted, "the empty room to give up its place", every_s=0.1)
    await settles_on(admin, door, room, 1)
    await settles_on(admin, door, "second", 0)


async def test_sent_out_it_stays_out_until_someone_joins(door, admin, worker, room):
    async with person_in(door, room):
        await settles_on(admin, door, room, 1)
        assert (await door.api("DELETE", f"/api/rooms/{room}/agent"))["dismissed"]
        await settles_on(admin, door, room, 0)
        await asyncio.sleep(1.5)
        assert (worker.started, await door.events(room)) == ([room], [])

        await door.token(room)
        await settles_on(admin, door, room, 1)
        assert not (await door.room(room))["dismissed"]
        await until(lambda: len(worker.after_outage) == 2, "the second welcome")
        assert worker.after_outage == [False, False]

    async def is_empty():
        return not (await door.room(room))["people"]

    await until(is_empty, "the person to be gone")
    await door.api("DELETE", f"/api/rooms/{room}/agent")
    await until(lambda: len(worker.left_empty) == 2, "the second order to leave")
    assert worker.left_empty == [False, True]


async def test_a_guest_sees_only_what_is_said_while_there(door, worker, room):
    guest = cookie_from(await door.request("GET", "/api/me", headers={}))
    await door.api("POST", f"/api/rooms/{room}/ask", {"text": "before"})

    async with person_in(door, room, guest) as person, door.stream(room, "after=0", guest) as stream:
        await door.api("POST", f"/api/rooms/{room}/ask", {"text": "during"})
        for query in ("after=0", "last=100"):
            assert [one["text"] for one in await door.events(room, query, headers=guest)] == [
                "during",
                "DURING",
            ]
        assert (await door.request("GET", "/api/rooms/home/events", headers=guest)).status in (403, 404)
        early = await stream.content.readuntil(b"DURING")
        await person.disconnect()
        streamed = early + await asyncio.wait_for(stream.content.read(), 10)
    assert b"before" not in streamed
    assert await door.refusal("GET", f"/api/rooms/{room}/events", headers=guest) == (403, "not_in_room")


async def test_deleting_a_room_tells_its_people_why(door, worker, room):
    async with person_in(door, room) as person:
        reasons = []
        person.on("disconnected", reasons.append)
        await door.api("DELETE", f"/api/rooms/{room}")
        assert await until(lambda: reasons, "the person to be dropped") == [rtc.DisconnectReason.ROOM_DELETED]


async def test_a_token_that_livekit_renewed_works_until_its_device_is_revoked(door, room):
    device = await door.pair()
    token = await door.token(room, headers=device)
    # Go once read ";" as "&". The proxy must not let a parameter through that way.
    async with door.http.ws_connect(
        f"{door.url}/rtc?access_token={token}&protocol=9&a=b;publish=x"
    ) as socket:
        joined = SignalResponse.FromString(await socket.receive_bytes(timeout=10)).join
        while not (
            renewed := SignalResponse.FromString(await socket.receive_bytes(timeout=10)).refresh_token
        ):
            pass
        assert "#" not in joined.participant.identity
        validate = f"/rtc/validate?access_token={renewed}"
        passed = await door.request("GET", validate, headers={})
        assert (passed.status, renewed != token) == (200, True)
        assert "Access-Control-Allow-Origin" not in passed.headers

        await door.api("DELETE", f"/api/devices/{joined.participant.identity.partition('.')[0]}")
        async with asyncio.timeout(10):
            async for _ in socket:
                pass
    assert await door.refusal("GET", validate, headers={}) == (401, "revoked")
