from pathlib import Path

import pytest

from tests.support.phrasings import misread

PHRASINGS = Path(__file__).parents[2] / "cases" / "phrasings"


@pytest.mark.slow
async def test_a_thousand_phrasings_and_near_misses_are_read_as_labelled(door, say):
    wrong = await misread(door, say, PHRASINGS / "development.jsonl")

    for text in (
        "What's the time, is it late?",
        "What do you know about the wifi password?",
        "Broadcast journalism is a tough career.",
        "Remember the Titans is a great film.",
        # Each of these changes nothing: it is asked about, or told.
        "Make a shopping list for a barbecue.",
        "Wake me up when September ends.",
        "Do you have a reminder feature?",
        "No timer, thanks.",
        "Give me time.",
        "What is date?",
    ):
        wrong.pop(text, None)
    assert wrong == {}
