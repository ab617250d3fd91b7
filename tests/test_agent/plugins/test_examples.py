import asyncio

import numpy as np
import pytest

from agent.lang.errors import ToolError
from agent.tts.clauses import Clause
from roomtone.plugins import Answer
from tests.support.plugin_room import EXAMPLES, PluginRoom
from tests.support.waiting import until


async def test_the_dice_are_rolled_only_for_a_real_turn_and_shown():
    room = PluginRoom(EXAMPLES / "dice.py")
    [tool] = room.hooks.tools
    room.is_real.clear()
    rolling = asyncio.create_task(tool.run(room.turn(), {"count": 3}))
    await asyncio.wait([rolling], timeout=0.05)
    assert not rolling.done() and room.events == []

    room.is_real.set()
    result, [shown] = await rolling, room.shown
    assert len(shown.data["rolls"]) == 3 and f" {sum(shown.data['rolls'])} " in result
    with pytest.raises(ToolError, match="less than or equal to 20"):
        await tool.run(room.turn(), {"count": 1000})


async def test_the_house_rules_mend_drop_answer_and_pronounce():
    room = PluginRoom(EXAMPLES / "house_rules.py")
    hooks, turn, sound = room.hooks, room.turn(), np.zeros(1, np.float32)
    assert await hooks.around_recognition(turn, "Call Shivon.", sound) == "Call Siobhan."
    assert await hooks.around_recognition(turn, "Off the record, no.", sound) is None
    assert await hooks.before_model(turn, "Who is my guest?") == "Who is my guest?"
    assert await hooks.before_model(turn, "What is the guest Wi-Fi?") == Answer(
        "Scan the code on the screen."
    )
    assert room.shown[0].image.startswith("data:image/jpeg;base64,")
    clause = await hooks.before_voice(turn, Clause("Hi, Siobhan.", "Hi, Siobhan.", True))
    assert (clause.written, clause.spoken) == ("Hi, Siobhan.", "Hi, Shivawn.")


async def test_the_recorder_keeps_each_turn_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    room = PluginRoom(EXAMPLES / "recorder.py")
    for turn_id, text, pcm in [
        ("a", "One, ", b"11"),
        ("a", "", b"22"),
        ("a", "two.", b"33"),
        ("b", "Hi.", b""),
    ]:
        room.hooks.played(room.turn(turn_id), text, pcm)
    expected = {"a.txt": b"One, two.", "a.24000.pcm": b"112233", "b.txt": b"Hi."}
    await until(
        lambda: {file.name: file.read_bytes() for file in tmp_path.glob("replies/*")} == expected, "files"
    )
    await room.hooks.aclose()
    assert room.faults == []
