import json
import logging
import re
import sys

import pytest

from roomtone.logs import JsonFormatter, LineFormatter, redact


def line(message: str, **fields) -> str:
    record = logging.makeLogRecord({"msg": message, "levelno": logging.INFO, **fields})
    return LineFormatter("agent", ["hunter2-hunter2"]).format(record)


def test_a_line_has_the_time_the_process_and_the_facts():
    assert re.fullmatch(r"\d\d:\d\d:\d\d agent   joined room=kitchen", line("joined", room="kitchen"))


def test_typed_text_cannot_start_a_line_or_drive_the_terminal():
    assert line("heard a\r\nb\x1b[2J").endswith("heard a b [2J")


def test_an_exception_is_one_line_with_its_place_and_no_secret():
    try:
        raise ValueError("bad key\nhunter2-hunter2")
    except ValueError:
        shown = line("failed", exc_info=sys.exc_info())
    assert "ValueError: bad key ******** at test_logs.py:" in shown and "\n" not in shown


@pytest.mark.parametrize(
    "text",
    [
        "GET /rtc?access_token=PRIVATE&x=1",
        "Bearer PRIVATE123",
        "eyJhbGc.PRIVATE.abc",
        "http://me:PRIVATE@box/v1",
    ],
)
def test_what_is_shaped_like_a_secret_is_masked(text):
    assert "PRIVATE" not in redact(text)


def test_json_is_one_line_with_the_facts_and_the_traceback_and_no_secret():
    secret = 'a"key\\with-é'
    try:
        raise ValueError(f"bad key\n{secret}")
    except ValueError:
        record = logging.LogRecord("cli", logging.ERROR, "", 0, "%s\n\x1b", (secret,), sys.exc_info())
    vars(record).update({"source": "livekit", "pid": 7, "level": "x", "api_key": "k", "lk.pii.text": "hi"})

    shown = JsonFormatter("up", [secret]).format(record)

    entry = json.loads(shown)
    assert shown.isprintable() and entry.pop("time").endswith("+00:00")
    assert re.fullmatch(r"Traceback .*test_logs.py.*ValueError: bad key\n\*{8}", entry.pop("traceback"), re.S)
    assert entry == {
        "level": "error",
        "process": "livekit",
        "message": "********\n\x1b",
        "logger": "cli",
        "pid": 7,
        "api_key": "********",
    }


def test_a_placeholder_key_does_not_garble_the_log():
    assert redact("next exit", ["x"]) == "next exit"
