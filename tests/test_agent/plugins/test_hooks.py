import asyncio

import numpy as np
import pytest

from agent.llm.client import WaitPhrase
from agent.llm.faults import SpokenFault
from agent.plugins.guard import MOST_STUCK, REST_S
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE
from roomtone.plugins import Answer
from tests.support.plugin_room import PluginRoom, write_plugin
from tests.support.waiting import until

SECOND = np.full(16000, 0.1, np.float32)
CLAUSE = Clause("It is 5. ", "It is five.", True)
HOOKS = (
    "before_recognition",
    "after_recognition",
    "before_model",
    "after_model",
    "before_voice",
    "after_voice",
)


async def stream(*parts):
    for part in parts:
        yield part


async def collected(parts) -> list:
    return [part async for part in parts]


def every_step(room: PluginRoom) -> list:
    hooks, turn = room.hooks, room.turn()
    return [
        hooks.around_recognition(turn, "Hello.", SECOND),
        hooks.before_model(turn, "Hello."),
        collected(hooks.after_model(turn, stream("Hi."))),
        hooks.before_voice(turn, CLAUSE),
        collected(hooks.after_voice(turn, stream(b"ab"))),
    ]


UNCHANGED = ["Hello.", "Hello.", ["Hi."], CLAUSE, [b"ab"]]


def at_every_hook(body: str) -> str:
    return "".join(f"@plugin.{hook}\n" for hook in HOOKS) + f"def each(turn, value):\n    {body}\n"


async def test_with_no_hook_speculation_goes_through_without_waiting():
    room = PluginRoom()
    room.is_real.clear()
    assert await asyncio.wait_for(asyncio.gather(*every_step(room)), 5) == UNCHANGED
    assert not (room.hooks.screens_speech or room.hooks.precedes_model or room.hooks.follows_model)


async def test_no_hook_sees_speculation_and_each_sees_a_real_turn_with_its_id(tmp_path):
    room = PluginRoom(write_plugin(tmp_path, at_every_hook("turn.show(data=[turn.room, turn.speaker])")))
    room.is_real.clear()
    thrown_away = asyncio.gather(*every_step(room), return_exceptions=True)
    assert not (await asyncio.wait([thrown_away], timeout=0.05))[0]
    thrown_away.cancel()
    await asyncio.gather(thrown_away, return_exceptions=True)
    assert room.events == []

    room.is_real.set()
    assert await asyncio.gather(*every_step(room)) == UNCHANGED
    assert [(event.turn_id, event.data) for event in room.events] == [("t1", ["den", "Ada"])] * len(HOOKS)


async def test_every_hook_can_drop(tmp_path):
    room = PluginRoom(write_plugin(tmp_path, at_every_hook("return DROP")))
    assert await asyncio.gather(*every_step(room)) == [
        None,
        Answer(""),
        [],
        Clause("It is 5. ", "", True),
        [],
    ]


async def test_hooks_run_in_order_until_one_answers(tmp_path):
    source = """
        plugin.before_model(lambda turn, text: text + " one")
        @plugin.before_model
        async def second(turn, text):
            return Answer(text + " two") if "answer" in text else None
        plugin.before_model(lambda turn, text: text + " three")
    """
    room = PluginRoom(write_plugin(tmp_path, source))
    assert await room.hooks.before_model(room.turn(), "ask") == "ask one three"
    assert await room.hooks.before_model(room.turn(), "answer") == Answer("answer one two")


async def test_changed_sound_is_recognised_again_and_any_rate_will_do(tmp_path):
    source = """
        plugin.before_recognition(lambda turn, sound: Sound(sound.pcm, 8000))
        plugin.after_recognition(lambda turn, text: text.upper())
        plugin.after_voice(lambda turn, sound: Sound(sound.pcm, sound.sample_rate // 2))
    """
    room = PluginRoom(write_plugin(tmp_path, source))
    assert await room.hooks.around_recognition(room.turn(), "Hello.", SECOND) == "32000 SAMPLES"
    [slowed] = await collected(room.hooks.after_voice(room.turn(), stream(*[bytes(SAMPLE_RATE)] * 2)))
    assert len(slowed) == 4 * SAMPLE_RATE


async def test_after_the_model_gets_the_whole_answer_and_no_phrase_of_ours(tmp_path):
    room = PluginRoom(
        write_plugin(tmp_path, "plugin.after_model(lambda turn, text: text.replace('cat', 'dog'))")
    )
    holding, failure = WaitPhrase("One moment."), SpokenFault(code="c", message="m", remedy="r", spoken="cat")
    parts = room.hooks.after_model(room.turn(), stream(holding, "A c", "at.", failure))
    assert await collected(parts) == [holding, "A dog.", failure]


@pytest.mark.parametrize("kind", ["def", "async def"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (mine.py, line 6)"),
        ("sys.exit(3)", "SystemExit: 3"),
        ("raise asyncio.CancelledError", "CancelledError"),
        ("raise OSError('bad key sk-very-secret')", "bad key ********"),
        ("return 7", "returned int, not str"),
        ("return Answer(None)", "returned NoneType"),
        ("return 'x' * 30000", "more than 20000 characters"),
        ("return '\\ud800'", "not valid Unicode"),
        ("turn.show(image=b'no picture')", "JPEG, PNG or WebP"),
        ("turn.show(data={1, 2})", "not JSON serializable"),
        ("turn.show(data='x' * 70000)", "may have 64000"),
    ],
)
async def test_a_hook_that_fails_is_reported_and_the_next_one_runs(tmp_path, kind, body, cause):
    source = f"@plugin.before_model\n{kind} broken(turn, text):\n    {body}\n"
    source += "plugin.before_model(lambda turn, text: text + '!')"
    room = PluginRoom(write_plugin(tmp_path, source), ROOMTONE_LLM_KEY="sk-very-secret")
    assert await room.hooks.before_model(room.turn(), "Hello") == "Hello!"
    [fault], [warning] = room.events, room.plugins.warnings
    assert (fault.code, fault.turn_id) == ("plugin", "t1")
    assert "broken (before_model) of the plug-in mine" in fault.message and cause in fault.message
    assert fault.message in warning


async def test_a_fault_is_journaled_once_a_turn_and_its_warning_goes_when_the_hook_works(tmp_path):
    room = PluginRoom(write_plugin(tmp_path, "plugin.before_model(lambda turn, text: str(1 / int(text)))"))
    for turn_id in ("t1", "t1", "t2"):
        await room.hooks.before_model(room.turn(turn_id), "0")
    assert [event.turn_id for event in room.events] == ["t1", "t2"]
    assert await room.hooks.before_model(room.turn("t3"), "2") == "0.5"
    assert room.plugins.warnings == []


@pytest.mark.parametrize(
    ("kind", "hang", "calls"),
    [
        ("def", "threading.Event().wait()", MOST_STUCK),
        ("async def", "threading.Event().wait()", 1),
        ("async def", "await asyncio.Event().wait()", MOST_STUCK + 2),
    ],
)
async def test_a_hook_that_hangs_is_skipped_rests_and_cannot_pile_up_threads(tmp_path, kind, hang, calls):
    source = f"@plugin.before_model\n{kind} stuck(turn, text):\n    turn.show()\n    {hang}"
    other = write_plugin(tmp_path, "@plugin.before_model\nasync def fine(turn, text): return 'ok'", "other")
    room = PluginRoom(write_plugin(tmp_path, source, patience_s=0.05), other)
    for number in range(MOST_STUCK + 2):
        assert await room.hooks.before_model(room.turn(f"t{number}"), "Hello") == "ok"
        assert await room.hooks.before_model(room.turn(f"resting{number}"), "Hello") == "ok"
        room.now_s += REST_S + 1
    assert "took more than 0.05 s" in room.faults[0] and len(room.faults) == 2 * (MOST_STUCK + 2)
    # On a busy machine, a call may have been given up before it began.
    assert len(room.shown) <= calls and not any("resting" in event.turn_id for event in room.shown)
    assert len(room.plugins.warnings) == 1


async def test_an_output_that_hangs_holds_up_neither_the_room_nor_another_output(tmp_path):
    stuck = write_plugin(tmp_path, "plugin.text_output(lambda *_: threading.Event().wait())", "stuck", 0.05)
    room = PluginRoom(stuck, write_plugin(tmp_path, "plugin.text_output(lambda turn, text: turn.show(text))"))
    for number in range(20):
        room.hooks.played(room.turn(), str(number), b"")
    await until(lambda: len(room.shown) == 20 and room.faults, "the outputs")
    await room.hooks.aclose()
    assert [event.title for event in room.shown] == [str(number) for number in range(20)]
    assert len(room.faults) == 1
