"""What the fault run takes for an answer."""

import pytest

from agent.lang.notices import notice
from bench.faults.visitor import REPLY, is_the_reply


@pytest.mark.parametrize("reading", [REPLY, "Peoples of walk over it four many ears"])
def test_a_reply_that_whisper_misread_was_played(reading):
    assert is_the_reply(reading)


@pytest.mark.parametrize(
    "reading",
    ["", "Pardon?", REPLY[: len(REPLY) // 2], REPLY[len(REPLY) // 2 :], notice("was_away", "en")],
)
def test_silence_another_reply_or_half_of_it_is_no_answer(reading):
    assert not is_the_reply(reading)
