import contextlib
from dataclasses import replace

import pytest

from agent.dialog.conversation import STALLED_S
from agent.llm import deadlines
from agent.llm.attempt import Patience
from agent.llm.client import LlmClient
from agent.llm.deadlines import COLD_PROMPT_TOKENS, for_warming, patience_for
from agent.llm.dialect import REPLY_TOKENS
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Message, Prompt
from roomtone.model_choice import ModelChoice
from roomtone.model_speed import Speed
from tests.support.scripted_model import ScriptedModel


@pytest.mark.parametrize("speed", [None, Speed(3000, 100)])
def test_a_fast_or_unmeasured_model_keeps_the_usual_deadlines(speed):
    assert patience_for(speed) == Patience()


def test_a_slow_model_has_time_for_a_cold_prompt_and_a_whole_reply():
    patience = patience_for(Speed(60, 2))
    assert patience.first_token_s > COLD_PROMPT_TOKENS / 60 and patience.reply_s > REPLY_TOKENS / 2


@pytest.mark.parametrize("speed", [Speed(100, 8), Speed(20, 3), Speed(0.5, 0.05)])
def test_the_model_is_blamed_before_the_conversation_gives_up_but_warming_is_not_cut_short(speed):
    patience = patience_for(speed)
    assert max(patience.first_token_s + patience.picture_s, patience.stall_s, patience.thought_s) < STALLED_S
    assert for_warming(patience, speed).first_token_s > COLD_PROMPT_TOKENS / speed.reads_per_s


async def test_a_llm_client_waits_by_the_measured_speed(monkeypatch):
    monkeypatch.setattr(deadlines, "Patience", lambda: Patience(first_token_s=0.01, holding_s=60))

    async def last_part(choice):
        server.will_stream("Here I am.", delay_s=0.3)
        async with contextlib.aclosing(LlmClient(choice)) as llm_client:
            return [part async for part in llm_client.reply(Prompt("", (Message("user", "Hello?"),)))][-1]

    async with ScriptedModel() as server:
        choice = ModelChoice(server.url, "scripted")
        assert isinstance(await last_part(replace(choice, speed=Speed(60, 5))), str)
        assert isinstance(await last_part(choice), SpokenFault)
