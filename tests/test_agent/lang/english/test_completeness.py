import json
from pathlib import Path

import pytest

from agent.lang.english.completeness import what_is_lacking
from agent.lang.words import words_of

PHRASINGS = Path(__file__).parents[3] / "cases" / "phrasings"


@pytest.mark.parametrize(
    ("text", "lacking"),
    [
        ("Where is the nearest", "noun"),
        ("What's the biggest", "noun"),
        ("What is my sister's", "noun"),
        ("Could you recommend", "object"),
        ("Okay, switch off", "object"),
        ("Please remind me", "object"),
        ("Is the garage door", "predicate"),
        ("When does the pharmacy", "predicate"),
        ("How many legs", "predicate"),
        ("Where can I", "predicate"),
        ("My name is", "predicate"),
        ("What's the population in", "complement"),
        ("Do you know where", "complement"),
        ("Call the dentist in twenty", "unit"),
        ("When I get home", "main clause"),
    ],
)
def test_a_fragment_is_told_what_it_lacks(text, lacking):
    assert what_is_lacking(words_of(text)) == lacking


@pytest.mark.parametrize(
    "text",
    [
        "Is the garage door open?",
        "Is the dishwasher running?",
        "Put the radio on.",
        "What did you find?",
        "Who is he?",
        "Tell me what time it is.",
        "Which country is Lima in?",
        "Who won in 1998?",
        "Wake me at 7 am.",
        "An hour and a half.",
        "Yes, please.",
        "",
    ],
)
def test_a_whole_request_lacks_nothing(text):
    assert what_is_lacking(words_of(text)) is None


def test_at_most_one_everyday_request_in_a_hundred_is_kept_waiting():
    lines = [line for path in PHRASINGS.glob("held-out-*.jsonl") for line in path.read_text().splitlines()]
    waiting = [line for line in lines if what_is_lacking(words_of(json.loads(line)["text"]))]
    assert len(waiting) < len(lines) / 100
