import pytest

from agent.llm.prompt import Message
from agent.realtime.catching_up import CatchUp, catch_up

ASKED, ANSWER = Message("user", "A story?"), Message("assistant", "Once there was a fox.")
NEWS = Message("assistant", "Dinner is ready.")


@pytest.mark.parametrize(
    ("past", "wanted"),
    [
        ((ASKED, ANSWER), CatchUp(())),
        ((ASKED, Message("assistant", " Once there  was a fox.")), CatchUp(())),
        ((ASKED, ANSWER, NEWS), CatchUp((NEWS,))),
        ((ASKED, Message("assistant", "Once there"), NEWS), CatchUp((NEWS,), "Once there")),
        ((ASKED, NEWS), None),
        ((ASKED,), None),
        ((), None),
    ],
    ids=["same", "spacing", "announcement", "cut short", "never heard", "nothing after", "cleared"],
)
def test_what_a_service_must_be_told(past, wanted):
    assert catch_up([ASKED, ANSWER], past) == wanted
