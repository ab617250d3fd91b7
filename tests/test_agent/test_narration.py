import asyncio
from types import SimpleNamespace

import pytest

from agent import narration
from agent.narration import Narration, Words
from agent.playout import BYTES_PER_S
from agent.plugins import Hooks
from agent.turn import Reply
from roomtone.rooms import RoomSettings


class Voices:
    def __init__(self):
        self.dues = []

    def is_local(self, room):
        return True

    async def speak(self, clause, room, *, due_in_s):
        self.dues.append(due_in_s)
        yield bytes(BYTES_PER_S // 2)


async def narrate(voices, text, go_ahead):
    async def words():
        yield Words(text, Reply(context=SimpleNamespace(go_ahead=go_ahead)), "answer")

    hooks = Hooks(SimpleNamespace(tools=[], at={}), dictation=None)
    return [frame async for frame in Narration(voices, RoomSettings, lambda: True, hooks).frames(words())]


async def test_a_later_clause_is_due_when_the_sound_before_it_ends():
    voices = Voices()
    await narrate(voices, "The kettle is boiling now. The tea is in the tin.", asyncio.Event().wait)
    assert voices.dues == [0, 0.5]


@pytest.mark.parametrize(("is_strained", "order"), [(False, []), (True, ["accepted with 0 clauses made"])])
async def test_a_strained_worker_voices_no_reply_that_may_be_thrown_away(monkeypatch, is_strained, order):
    monkeypatch.setattr(narration, "CORES", SimpleNamespace(is_strained=is_strained))
    voices, seen = Voices(), []

    async def go_ahead():
        seen.append(f"accepted with {len(voices.dues)} clauses made")

    assert await narrate(voices, "Seven days.", go_ahead)
    assert seen == order
