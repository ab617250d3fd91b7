import logging

import pytest

from roomtone import link
from roomtone.events import Ignored
from tests.support.stand_in_worker import agent_in
from token_server.claims import rule
from token_server.claims.rule import Claim, decide, is_same_request, request_words


def claim(room, text="Juniper, what time is it?", clarity_db=20.0, ended_s=0.0, made_s=0.3) -> Claim:
    return Claim(room, request_words(text, "hey juniper"), clarity_db, ended_s, made_s)


def verdict(own, *, waiting=(), won=(), lost=(), hearing=(), now_s=0.3):
    found = decide(own, waiting=[own, *waiting], won=won, lost=lost, hearing=hearing, now_s=now_s)
    return found.winner or found.action


@pytest.mark.parametrize(
    ("near", "far", "same"),
    [
        ("Juniper, what time is it?", "juniper what time is it", True),
        ("Juniper, set a timer for ten minutes.", "Junipa, set the time for 10 minutes", True),
        ("Juniper, add apples to my shopping list.", "to my shopping list, Juniper", True),
        ("Juniper?", "Hey, Juniper.", True),
        ("Juniper，现在几点了", "Juniper 现在几点", True),
        ("Juniper, what time is it?", "Juniper, set a timer.", False),
        ("Juniper, stop.", "Juniper, louder.", False),
        ("Juniper, yes.", "Juniper, did it rain yesterday?", False),
        ("Juniper.", "Juniper, play the Beatles.", False),
    ],
)
def test_two_readings_of_one_request_are_told_from_two_requests(near, far, same):
    assert is_same_request(claim("a", near), claim("b", far)) is same


def test_the_clearest_wins_and_of_equals_the_first():
    near, far, twin = claim("near", clarity_db=30), claim("far"), claim("twin", made_s=0.4)
    assert (verdict(near, waiting=[far]), verdict(far, waiting=[near])) == ("win", "near")
    assert (verdict(far, waiting=[twin]), verdict(twin, waiting=[far])) == ("win", "far")


def test_a_bid_waits_only_for_rooms_that_hear_speech_and_have_not_bid():
    own = claim("own")
    assert verdict(own, hearing=["own"]) == "win"
    assert verdict(own, hearing=["other"]) == "wait"
    assert verdict(own, hearing=["other"], now_s=own.made_s + rule.WAIT_S + 0.001) == "win"
    assert verdict(own, hearing=["other"], lost=[claim("other")]) == "win"
    assert verdict(own, hearing=["other"], waiting=[claim("other", "Play the Beatles", 40)]) == "win"
    assert verdict(own, hearing=["other"], won=[claim("other", ended_s=-5)]) == "wait"


def test_a_late_bid_loses_but_not_to_its_own_room_nor_to_an_earlier_request():
    late = claim("late", clarity_db=50, made_s=3)
    assert verdict(late, won=[claim("quick")]) == "quick"
    assert verdict(late, won=[claim("late")]) == "win"
    assert verdict(late, won=[claim("quick", ended_s=-3)]) == "win"


async def test_rooms_bid_over_their_links_and_the_words_are_not_kept(door, room, monkeypatch, caplog):
    monkeypatch.setattr(rule, "WAIT_S", 600)
    monkeypatch.setattr(rule, "SAME_MOMENT_S", 60)
    caplog.set_level(logging.DEBUG)

    def bid(bid_id, text, clarity_db=10.0, ended_s_ago=0.2):
        return link.Bid(bid_id=bid_id, text=text, clarity_db=clarity_db, ended_s_ago=ended_s_ago)

    async def send_and_settle(agent, message):
        await agent.send(message)
        await agent.record(Ignored(reason="background"))  # Its answer shows that the message was read.

    async with agent_in(door, "far") as far:
        async with agent_in(door, room) as near:
            await far.send(bid("alone", "Hello", ended_s_ago=9000))
            assert await far.receive() == link.Award(bid_id="alone")

            await send_and_settle(near, link.Hearing(active=True))
            await send_and_settle(far, bid("f", "where is the zeppelin"))
            await near.send(bid("n", "Where is the zeppelin?", 25))
            assert await near.receive() == link.Award(bid_id="n")
            assert await far.receive() == link.Award(bid_id="f", winner=room)

            await send_and_settle(far, bid("held", "Play the Beatles", ended_s_ago=500))
            monkeypatch.setattr(rule, "WAIT_S", 0)
            assert await far.receive() == link.Award(bid_id="held")

            monkeypatch.setattr(rule, "WAIT_S", 600)
            await send_and_settle(far, bid("outlives", "Turn on the lamp", ended_s_ago=1000))
        assert await far.receive() == link.Award(bid_id="outlives")

    assert "zeppelin" not in caplog.text
    assert not [path for path in door.settings.data_dir.iterdir() if b"zeppelin" in path.read_bytes()]
