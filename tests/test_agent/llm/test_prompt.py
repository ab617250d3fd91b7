from datetime import datetime

import pytest

from agent.llm.prompt import assistant_in, note_for, system_prompt
from roomtone.rooms import RoomSettings

NOW = datetime(2031, 3, 4, 0, 5)


def test_the_prompt_carries_the_name_the_persona_and_the_language():
    prompt = system_prompt("Juniper", RoomSettings(persona="butler", language="de"))
    assert assistant_in(prompt) == "Juniper"
    assert "dry wit" in prompt
    assert prompt.endswith("Answer in German.")
    assert "Talk like a pirate." in system_prompt("Juniper", RoomSettings(persona="Talk like a pirate."))


@pytest.mark.parametrize(
    ("request_text", "time", "date"),
    [
        ("Who wrote Emma?", False, False),
        ("What time is it?", True, False),
        ("Is it Friday?", False, True),
        ("How long until noon?", True, True),
    ],
)
def test_the_clock_is_given_only_when_it_may_be_needed(request_text, time, date):
    note = note_for(request_text, NOW)
    assert ("12:05 AM" in note, "Tuesday, March 4, 2031" in note) == (time, date)


def test_in_another_language_the_clock_is_always_given():
    assert "00:05" in note_for("Wie spät ist es?", NOW, "de")
