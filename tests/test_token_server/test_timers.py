"""Timers through their routes and the agent's client, and their ringing, with agents driven by hand."""

import asyncio
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agent.lang.errors import ToolError
from roomtone import link
from roomtone.events import Ignored
from roomtone.household import Timer
from tests.support.waiting import until
from token_server import limits
from token_server.timing import rules
from token_server.timing.clock import Clock


def in_s(seconds: float) -> datetime:
    return datetime.now(UTC) + timedelta(seconds=seconds)


async def set_timer(door, room, **body) -> dict:
    """With no time given, it is due at once."""
    when = {} if {"seconds", "due"} & set(body) else {"due": in_s(0).isoformat()}
    return await door.api("POST", f"/api/rooms/{room}/timers", body | when)


async def timers(door) -> list[dict]:
    return (await door.api("GET", "/api/timers"))["timers"]


async def actions(door, room) -> list[str]:
    return [event["action"] for event in await door.events(room, "types=timer")]


async def hear(door, agent) -> link.Ring:
    """Announces the next ring, and returns once the journal has that."""
    ring = await agent.receive()
    await agent.send(link.Done(turn_id=ring.turn_id, heard=True))

    async def journaled() -> bool:
        return ring.turn_id in [event["turn_id"] for event in await door.events(ring.due[0].timer.room)]

    await until(journaled, "the timer to be journaled as rung")
    return ring


async def test_timers_are_set_listed_changed_and_cancelled(door, household, room):
    tomorrow = in_s(86400).astimezone(ZoneInfo("Asia/Kathmandu"))
    alarm = await household.set_timer(room, kind="alarm", due=tomorrow)
    before = in_s(600)
    pasta = await household.set_timer(room, label=" pasta\n", seconds=600)
    assert before <= pasta.due <= in_s(600)
    assert (alarm.due, alarm.seconds, pasta.label) == (tomorrow, None, "pasta")
    assert await household.timers(room) == [pasta, alarm]
    assert await household.timers("home") == []

    longer = await household.change_timer(pasta, add_seconds=120)
    assert (longer.seconds, round((longer.due - pasta.due).total_seconds(), 3)) == (720, 120)
    renamed = await household.change_timer(pasta, label="rice")
    assert (renamed.label, renamed.due) == ("rice", longer.due)
    assert (await household.change_timer(pasta, seconds=60)).due <= in_s(60)

    await household.cancel_timer(pasta)
    assert await household.timers() == [alarm]
    assert await actions(door, room) == ["set", "set", "changed", "changed", "changed", "cancelled"]
    await door.api("DELETE", f"/api/rooms/{room}")
    assert await household.timers() == []


async def test_what_cannot_be_set_is_refused_in_words_fit_to_be_spoken(household, room, monkeypatch):
    timer = await household.set_timer(room, seconds=600)
    for attempt, says in (
        (household.set_timer(room, due=in_s(-60)), "already passed"),
        (household.set_timer(room, seconds=10**9), "too far ahead"),
        (household.change_timer(timer, add_seconds=-700), "already passed"),
        (household.cancel_timer(timer.model_copy(update={"room": "home"})), "no longer running"),
    ):
        with pytest.raises(ToolError, match=says):
            await attempt
    monkeypatch.setattr(limits, "TIMERS", 1)
    with pytest.raises(ToolError, match="too many timers"):
        await household.set_timer(room, seconds=5)
    assert await household.timers(room) == [timer]


async def test_a_refused_timer_makes_no_room(door):
    past = {"due": in_s(-60).isoformat()}
    assert await door.refusal("POST", "/api/rooms/nowhere/timers", past) == (400, "time_past")
    assert await door.refusal("GET", "/api/rooms/nowhere") == (404, "no_such_room")


@pytest.mark.parametrize(
    ("occupied", "failed_tries", "running_s", "expected"),
    [
        (["den", "own"], 0, 0, ["own"]),
        (["den", "own"], rules.TRIES_IN_OWN_ROOM, 99, ["own", "den"]),
        (["den", "hall"], 0, rules.SETTLING_S, ["den", "hall"]),
        (["den"], 0, 1, []),
        ([], 0, 99, []),
    ],
)
def test_where_a_timer_rings(occupied, failed_tries, running_s, expected):
    timer = Timer(id="", room="own", due=in_s(0))
    assert rules.rooms_to_ring(timer, occupied, occupied, failed_tries, running_s) == expected


async def test_a_timer_is_kept_until_it_is_heard_in_its_room_or_else_in_the_others(new_door, livekit):
    for room in ("kitchen", "study", "hall"):
        await livekit.enter(room)
    async with livekit.agent("study") as study, livekit.agent("hall") as hall:
        async with livekit.agent("kitchen", "dies") as kitchen:
            tea = await set_timer(new_door, "kitchen", label="tea")
            await kitchen.send(link.Done(turn_id=(await kitchen.receive()).turn_id, heard=False))
            await kitchen.receive()
        assert await timers(new_door) == [tea]
        async with livekit.agent("kitchen", "lives") as kitchen:
            assert (await hear(new_door, kitchen)).due[0].timer.label == "tea"

        await livekit.leave("kitchen")
        await set_timer(new_door, "kitchen", label="eggs")
        assert (await hear(new_door, study)).due[0].timer.label == "eggs"
        assert (await hall.receive()).due[0].timer.label == "eggs"
    assert await timers(new_door) == []
    assert await actions(new_door, "kitchen") == ["set", "rang", "set", "rang"]


async def test_one_that_is_put_off_after_failed_tries_goes_to_its_own_room_first_again(
    new_door, livekit, monkeypatch
):
    tries_seen, rooms_to_ring = [], rules.rooms_to_ring

    def watched(timer, occupied, trusted, failed_tries, running_s):
        tries_seen.append(failed_tries)
        return rooms_to_ring(timer, occupied, trusted, failed_tries, running_s)

    monkeypatch.setattr(rules, "rooms_to_ring", watched)
    await livekit.enter("home")
    async with livekit.agent("home") as agent:
        path = f"/api/rooms/home/timers/{(await set_timer(new_door, 'home'))['id']}"
        await agent.send(link.Done(turn_id=(await agent.receive()).turn_id, heard=False))
        ring = await agent.receive()
        assert tries_seen[-1] == 1
        await new_door.api("PATCH", path, {"due": in_s(0).isoformat()})
        assert await agent.receive() == link.Silence()
        await agent.send(link.Done(turn_id=ring.turn_id, heard=False))
        await hear(new_door, agent)
    assert tries_seen[-1] == 0


async def test_those_that_were_missed_are_announced_as_late_unless_put_off(new_door, livekit, monkeypatch):
    eggs, tea, _ = [
        await set_timer(new_door, "home", seconds=60, label=one) for one in ("eggs", "tea", "rice")
    ]
    await new_door.stop()
    monkeypatch.setattr(Clock, "now", lambda _: in_s(3660))
    await new_door.start()

    await livekit.enter("home")
    await new_door.api("DELETE", f"/api/rooms/home/timers/{eggs['id']}")
    put_off = await new_door.api("PATCH", f"/api/rooms/home/timers/{tea['id']}", {"add_seconds": 300})
    async with livekit.agent("home") as agent:
        ring = await hear(new_door, agent)
    assert (ring.due[0].timer.label, ring.due[0].late_s) == ("rice", pytest.approx(3600, abs=60))
    assert await timers(new_door) == [put_off]


async def test_when_the_clock_is_set_an_alarm_follows_it_and_a_countdown_does_not(
    new_door, livekit, monkeypatch
):
    await livekit.enter("home")
    async with livekit.agent("home") as agent:
        await set_timer(new_door, "home", seconds=600)
        await set_timer(new_door, "home", kind="alarm", due=in_s(1800).isoformat())
        monkeypatch.setattr(Clock, "now", lambda _: in_s(3600))
        assert (await hear(new_door, agent)).due[0].timer.kind == "alarm"
        [countdown] = await timers(new_door)
        assert in_s(4100) < datetime.fromisoformat(countdown["due"]) <= in_s(4201)

        steady_s = Clock.steady_s
        monkeypatch.setattr(Clock, "now", lambda _: in_s(-86400))
        monkeypatch.setattr(Clock, "steady_s", lambda clock: steady_s(clock) + 600)
        ring = await hear(new_door, agent)
    assert (ring.due[0].timer.id, ring.due[0].late_s < 60) == (countdown["id"], True)


async def test_more_timers_than_a_room_can_queue_are_one_announcement(new_door, livekit, monkeypatch):
    monkeypatch.setattr(limits, "QUESTIONS_PER_ROOM", 1)
    made = await asyncio.gather(*(set_timer(new_door, "home") for _ in range(4)))
    await livekit.enter("home")
    async with livekit.agent("home") as agent:
        rung = [due.timer.id for due in (await hear(new_door, agent)).due]
    assert sorted(rung) == sorted(timer["id"] for timer in made)


async def test_an_alarm_rings_on_under_the_next_agent_and_one_stop_ends_it_in_every_room(new_door, livekit):
    for room in ("study", "hall"):
        await livekit.enter(room)
    async with livekit.agent("hall") as hall:
        async with livekit.agent("study", "dies") as study:
            await set_timer(new_door, "home", kind="alarm", label="school")
            await hear(new_door, study)
            await hall.receive()
        async with livekit.agent("study", "rings on") as study:
            assert study.welcome.ringing.label == "school" and study.welcome.ringing.for_s > 600
            await study.send(link.Silence())
            assert await hall.receive() == link.Silence()
    async with livekit.agent("study", "later") as study:
        assert study.welcome.ringing is None
    assert (await new_door.events("home", "types=timer"))[-1]["heard_in"] == ["study"]


async def test_those_that_fall_due_within_a_second_are_one_announcement(new_door, livekit):
    await livekit.enter("home")
    async with livekit.agent("home") as agent:
        first = in_s(2)
        for label, later_s in (("eggs", 0), ("rice", 0.3), ("tea", 0.6)):
            await set_timer(
                new_door, "home", label=label, due=(first + timedelta(seconds=later_s)).isoformat()
            )
        assert (await hear(new_door, agent)).bell.label == "eggs, rice, tea"


async def test_a_reminder_is_not_used_up_where_its_person_cannot_be(new_door, livekit):
    await new_door.api("PATCH", "/api/rooms/doctor", {"temporary": True})
    await new_door.api("PATCH", "/api/rooms/nursery", {"limited": True})
    await livekit.enter("nursery")
    await livekit.enter("lobby", "guest-0123456789ab.01234567")
    await livekit.enter("doctor", temporary=True)
    async with (
        livekit.agent("doctor") as doctor,
        livekit.agent("lobby") as lobby,
        livekit.agent("nursery") as child,
    ):
        await set_timer(new_door, "home", kind="reminder", label="see the dentist")
        await livekit.enter("study")
        async with livekit.agent("study") as study:
            await hear(new_door, study)
        for agent in (doctor, lobby, child):
            await agent.record(Ignored(reason="echo"))  # Nothing came before its acknowledgement.


async def test_a_page_can_stop_what_is_due_and_nothing_else(new_door):
    due, later = await set_timer(new_door, "home"), await set_timer(new_door, "home", seconds=600)
    await new_door.api("POST", "/api/timers/stop", {"ids": [due["id"], later["id"]]})
    assert await timers(new_door) == [later]
    assert await actions(new_door, "home") == ["set", "set", "rang"]


def test_a_guests_timer_rings_in_no_other_room():
    timer = Timer(id="", room="lobby", due=in_s(0), by_guest=True)
    assert rules.rooms_to_ring(timer, ["den"], ["den"], 9, 99) == []


async def test_somebodys_reminder_passes_over_a_guest_who_is_alone_in_its_room(new_door, livekit):
    await livekit.enter("home", "guest-0123456789ab.01234567")
    await livekit.enter("study")
    reminder = {"kind": "reminder", "label": "see the doctor", "due": in_s(0).isoformat()}
    async with livekit.agent("home") as home, livekit.agent("study") as study:
        await new_door.api("POST", "/api/rooms/home/timers", reminder, headers=await new_door.pair())
        await hear(new_door, study)
        await home.record(Ignored(reason="echo"))  # Nothing came before its acknowledgement.
