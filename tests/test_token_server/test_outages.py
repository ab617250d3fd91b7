"""Which agents are told that people were left without one."""

from tests.support.waiting import until
from token_server.dispatch.outages import BACK_WITHIN_S, JUST_LEFT_S, Outages


def lost_at(time_s: float) -> Outages:
    outages = Outages()
    outages.saw("den", {"ada"}, 0)
    outages.agent_lost("den", time_s)
    return outages


def test_only_those_who_were_there_and_soon_come_back_follow_an_outage():
    assert lost_at(1).end("den", {"ada", "ben"}, 30)
    assert lost_at(1).end("den", set(), 30)
    assert not lost_at(1).end("den", {"ben"}, 30)
    assert not lost_at(1).end("hall", {"ada"}, 30)
    assert not lost_at(JUST_LEFT_S + 1).end("den", {"ada"}, 30)

    away = lost_at(1)
    away.saw("den", {"ada"}, BACK_WITHIN_S + 1)
    assert not away.end("den", {"ada"}, BACK_WITHIN_S + 2)


def test_an_outage_lasts_as_long_as_somebody_waits_and_is_told_once():
    outages = lost_at(1)
    for now_s in range(600):
        outages.saw("den", {"ada"}, now_s)
    assert [outages.end("den", {"ada"}, 600) for _ in range(2)] == [True, False]


async def test_the_welcome_tells_a_successor_but_no_other_agent(new_door, livekit):
    async def has_no_agent() -> bool:
        return not (await new_door.room("den"))["agent"]

    await livekit.enter("den")
    async with livekit.agent("den", "first") as first:
        assert not first.welcome.after_outage
    await until(has_no_agent, "the first to be missed")
    async with livekit.agent("den", "second") as second, livekit.agent("den", "second") as reconnected:
        assert (second.welcome.after_outage, reconnected.welcome.after_outage) == (True, False)
        await new_door.api("DELETE", "/api/rooms/den/agent")
    async with livekit.agent("den", "third") as third:
        assert not third.welcome.after_outage
