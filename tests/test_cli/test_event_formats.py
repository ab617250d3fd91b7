import csv
import io
from datetime import UTC, datetime

import pytest

from roomtone import events
from roomtone.household import Timer
from roomtone_cli.event_formats import event_line, write_turns

TEA = Timer(id="1", room="den", label="tea", due=datetime(2030, 6, 15, tzinfo=UTC))


def stored(event) -> dict:
    return {"offset": 7, **event.model_dump(mode="json")}


def rows(*journal) -> list[dict]:
    output = io.StringIO()
    write_turns(map(stored, journal), output)
    return list(csv.DictReader(io.StringIO(output.getvalue())))


@pytest.mark.parametrize(
    ("event", "shows"),
    [
        (events.Heard(text="a\n\x1b[2Jb", speaker="Ada"), "heard        Ada: a [2Jb"),
        (
            events.Ignored(reason="not_named", speaker="Ada", scores={"name": 0.4}),
            "not_named (Ada, name 0.4)",
        ),
        (events.Tool(name="search", status="started", arguments={"q": "é"}), 'search started {"q": "é"}'),
        (events.Tool(name="wipe", status="awaiting", question="Sure?"), "wipe awaiting Sure?"),
        (events.TimerChanged(action="rang", timer=TEA), "timer rang (tea, due 2030-06-1"),
        (events.Shown(title="Map", image="data:" + "A" * 999), "Map (a picture)"),
        (events.Context(text="It rains."), "It rains."),
        (events.Provider(backend="openai", name="closed", detail="idle"), "openai closed idle"),
    ],
)
def test_an_event_is_one_readable_line(event, shows):
    assert shows in event_line(stored(event))


def test_a_turn_is_one_row_with_its_whole_request_and_the_timings_of_its_answer():
    def reply(text, **fields):
        return events.Replied(turn_id="a", text=text, spoken=text, **fields)

    answered, unanswered = rows(
        events.Heard(turn_id="a", text="Set a", speaker="Ada"),
        reply("What?", latency_ms=1),
        events.Heard(turn_id="a", text='Set a "tea", timer', speaker="Ada"),
        reply("One moment.", kind="notice"),
        reply("Done.", latency_ms=420, stages_ms={"words": -30, "first_token": 200}),
        events.Replied(turn_id="b", text="Dinner!", spoken="Dinner!", kind="announcement"),
        events.Heard(turn_id="c", text="Hello?", speaker="Ben"),
    )
    wanted = ("request", "reply", "latency_ms", "words_ms", "first_token_ms", "turn_ms")
    assert [answered[name] for name in wanted] == ['Set a "tea", timer', "Done.", "420", "-30", "200", ""]
    assert (unanswered["speaker"], unanswered["reply"]) == ("Ben", "")


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+44 20", "-5", "@SUM(A1)", "\t=A1", " \r=A1", "＝1", "1/2", "007", "1e5", "TRUE", "May 3"],
)
def test_text_stays_text_in_a_spreadsheet(text):
    [row] = rows(
        events.Heard(turn_id="1234567890123456", text=text, speaker=text),
        events.Replied(turn_id="1234567890123456", text=text, spoken=text),
    )
    assert {row["request"], row["speaker"], row["reply"]} == {f"'{text.strip()}"}
    assert row["turn_id"] == "'1234567890123456"
