import math
from dataclasses import replace

import pytest

from token_server.dispatch import rules
from token_server.dispatch.rules import Situation, decide, strays

WAITING = Situation(
    needed=True,
    unneeded_s=0,
    dismissed=False,
    has_agent=False,
    unlisted_s=0,
    has_newcomer=False,
    since_dispatch_s=math.inf,
    job_is_starting=False,
    livekit_up=True,
    worker_ready=True,
    has_place=True,
    place_is_wanted=False,
)


@pytest.mark.parametrize(
    ("facts", "action", "obstacle"),
    [
        ({}, "dispatch", "agent_late"),
        ({"needed": False}, "rest", None),
        ({"livekit_up": False, "worker_ready": False}, "wait", "livekit_down"),
        ({"worker_ready": False, "has_place": False}, "wait", "no_worker"),
        ({"has_place": False}, "wait", "busy"),
        ({"has_newcomer": True}, "wait", "agent_late"),
        ({"since_dispatch_s": 0.5}, "wait", "agent_late"),
        ({"since_dispatch_s": rules.REDISPATCH_S}, "dispatch", "agent_late"),
        ({"since_dispatch_s": rules.REDISPATCH_S, "job_is_starting": True}, "wait", "agent_late"),
        ({"since_dispatch_s": rules.SLOW_START_S, "job_is_starting": True}, "dispatch", "agent_late"),
    ],
)
def test_a_room_with_no_agent(facts, action, obstacle):
    verdict = decide(replace(WAITING, **facts))
    assert (verdict.action, verdict.obstacle) == (action, obstacle)


@pytest.mark.parametrize(
    ("facts", "action"),
    [
        ({}, "keep"),
        ({"livekit_up": False, "worker_ready": False, "place_is_wanted": True}, "keep"),
        ({"dismissed": True}, "keep"),  # It still has a question to answer.
        ({"unlisted_s": 0.2}, "keep"),
        ({"unlisted_s": rules.UNLISTED_S}, "release"),
        ({"needed": False, "unneeded_s": 1}, "keep"),
        ({"needed": False, "unneeded_s": rules.LINGER_S}, "release"),
        ({"needed": False, "dismissed": True}, "release"),
        ({"needed": False, "place_is_wanted": True}, "release"),
    ],
)
def test_a_room_with_an_agent(facts, action):
    assert decide(replace(WAITING, has_agent=True, **facts)).action == action


def test_only_the_holder_and_a_hopeful_newcomer_may_stay():
    seen_for_s = {"dead": 1.0, "new": 0.1, "mute": rules.NEWCOMER_S}
    assert strays(seen_for_s, None, {"dead"}) == ["dead", "mute"]
    assert strays(seen_for_s, "mute", set()) == ["dead", "new"]
