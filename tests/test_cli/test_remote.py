import asyncio
import json

import pytest

from roomtone.client import Refused
from roomtone.events import Heard
from roomtone_cli.arguments import parser
from roomtone_cli.events import events
from roomtone_cli.main import run
from tests.support.front_door import FrontDoor
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["dispatch", "kitchen", "a/b"], "may hold only"),
        (["say", "kitchen", " "], "text is empty"),
        (["ask", "kitchen", "What?", "--image", "notes.txt"], ".jpg"),
        (["ask", "kitchen", "What?", "--image", "missing.png"], "Cannot read"),
        (["events", "kitchen", "--after=-1"], "offset"),
        (["events", "kitchen", "--csv", "--follow"], "cannot --follow"),
        (["events", "kitchen", "--csv", "--jsonl"], "only one"),
    ],
)
def test_a_wrong_call_is_refused_before_the_box_is_asked(arguments, says, capsys, monkeypatch):
    for module in ("remote", "events"):
        monkeypatch.setattr(f"roomtone_cli.{module}.load_settings", pytest.fail)
    assert run(arguments) == 2
    assert says in capsys.readouterr().err


async def test_following_goes_on_across_a_restart_with_no_gap_or_double(tmp_path, capsys, monkeypatch):
    printed = []

    def has_printed(count: int) -> bool:
        printed.extend(json.loads(line)["text"] for line in capsys.readouterr().out.splitlines())
        return len(printed) >= count

    async def record(*texts: str) -> None:
        async with agent_in(door, "den") as agent:
            for text in texts:
                await agent.record(Heard(turn_id=text, text=text, speaker="Ada"))

    async with FrontDoor(tmp_path) as door:
        monkeypatch.setattr("roomtone_cli.events.load_settings", lambda: door.settings)
        monkeypatch.setattr("roomtone_cli.events._RECONNECT_S", 0.05)
        await record("a", "b")
        following = asyncio.create_task(events("den", follow=True, jsonl=True))
        await until(lambda: has_printed(2), "the old events")
        await door.stop()
        await door.start()
        await record("c", "d")
        await until(lambda: has_printed(4), "the new events")
        assert printed == ["a", "b", "c", "d"]

        await events("den", csv=True)
        assert len(capsys.readouterr().out.splitlines()) == 5
        await door.api("DELETE", "/api/rooms/den")
        with pytest.raises(Refused, match="no room called"):
            await asyncio.wait_for(following, 20)


@pytest.mark.parametrize("text", ["-5 degrees outside", "-hello", "-h is for help", "--- and so on"])
def test_text_may_begin_with_a_hyphen(text):
    assert parser().parse_args(["say", "den", text, "--json"]).text == text
