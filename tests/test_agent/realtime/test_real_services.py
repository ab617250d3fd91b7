"""The services themselves. Each test costs a little money, and runs only where its key is set."""

import os

import pytest

from agent.realtime.check import check
from agent.tools.tool import Tool
from roomtone.settings import Settings
from tests.support.realtime_talk import Talk
from tests.support.recordings import synthesise

VARIABLES = {"openai": "OPENAI_API_KEY", "gemini": "GOOGLE_API_KEY", "grok": "XAI_API_KEY"}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize(
        "row_id",
        [
            pytest.param(
                row_id, marks=pytest.mark.skipif(not os.environ.get(key), reason=f"{key} is not set")
            )
            for row_id, key in VARIABLES.items()
        ],
    ),
]


async def test_it_hears_remembers_and_calls_a_tool(row_id, llm):
    async def look(_context, _arguments):
        return "There are seventeen."

    settings = Settings.model_validate({VARIABLES[row_id]: os.environ[VARIABLES[row_id]]})
    assert await check(settings, row_id) is None
    talk = Talk(row_id, settings, llm.url)
    talk.tools.append(Tool("count_eggs", "Counts the eggs in the fridge.", {"type": "object"}, look))
    try:
        question = "What is the capital of France?"
        spoken = await talk.ask(question, sound=synthesise(question).samples)
        typed = await talk.ask("Which river runs through that city?")
        counted = await talk.ask("How many eggs are in the fridge?")
    finally:
        await talk.aclose()

    assert "Paris" in spoken.voiced and spoken.seconds > 0.3
    assert "Seine" in typed.voiced
    assert "seventeen" in counted.voiced.lower() or "17" in counted.voiced


async def test_a_wrong_key_is_named(row_id):
    failure = await check(Settings.model_validate({VARIABLES[row_id]: "not-a-real-key"}), row_id)

    assert VARIABLES[row_id] in failure.remedy
