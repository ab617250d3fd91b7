import pytest

from cli.main import run
from cli.remote import event_line


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["dispatch", "kitchen", "a/b"], "may hold only"),
        (["say", "kitchen", " "], "text is empty"),
        (["ask", "kitchen", "What?", "--image", "notes.txt"], ".jpg"),
        (["ask", "kitchen", "What?", "--image", "missing.png"], "Cannot read"),
        (["events", "kitchen", "--after=-1"], "offset"),
    ],
)
def test_a_wrong_call_is_refused_before_the_box_is_asked(arguments, says, capsys, monkeypatch):
    monkeypatch.setattr("cli.remote.load_settings", pytest.fail)
    assert run(arguments) == 2
    assert says in capsys.readouterr().err


def test_an_event_is_one_line_whatever_was_typed():
    event = {
        "offset": 7,
        "at": "2026-01-02T03:04:05Z",
        "type": "heard",
        "speaker": "Ada",
        "text": "a\n\x1b[2Jb",
    }
    assert event_line(event).endswith("heard        Ada: a [2Jb")
