import asyncio
from types import SimpleNamespace

import pytest

from agent.dialog import room_tts
from agent.dialog.room_tts import RoomTTS
from agent.dialog.turn import BYTES_PER_S, LINE, ActiveTurn, Reply, Turn
from agent.plugins.hooks import Hooks
from agent.tts import voices as real
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.azure_voice import AzureVoice


class Voices:
    def __init__(self):
        self.dues = []

    def is_local(self, room):
        return True

    def batching(self, room):
        return None

    async def speak(self, clause, room, *, due_in_s):
        self.dues.append(due_in_s)
        yield bytes(BYTES_PER_S // 2)


async def frames(voices, reply, texts, has_listener=True):
    hooks = Hooks(SimpleNamespace(tools=[], at={}), stt_stream=None)
    tts = RoomTTS(ActiveTurn(Turn("", reply=reply)), voices, RoomSettings, lambda: has_listener, hooks)

    async def write():
        for text in texts:
            stream.push_text(reply.cue(text, "answer"))
            await asyncio.sleep(0)
        stream.end_input()

    async with tts.stream() as stream:
        writing = asyncio.create_task(write())
        async for audio in stream:
            yield audio.frame
        await writing


async def narrate(voices, text, go_ahead):
    return [
        frame async for frame in frames(voices, Reply(context=SimpleNamespace(go_ahead=go_ahead)), [text])
    ]


async def test_a_later_clause_is_due_when_the_sound_before_it_ends():
    voices = Voices()
    await narrate(voices, "The kettle is boiling now. The tea is in the tin.", asyncio.Event().wait)
    assert voices.dues == [0, 0.5]


@pytest.mark.parametrize(("has_listener", "lines", "voiced"), [(True, 3, 3), (False, 1, 0)])
async def test_a_reply_that_nobody_hears_passes_whole_as_one_line(has_listener, lines, voiced):
    text = "The kettle is on. The bins are out. The cat has been fed."
    voices, reply = Voices(), Reply()
    async for frame in frames(voices, reply, [text], has_listener):
        frame.userdata[LINE].played += 2 * frame.samples_per_channel
    assert "".join(line.clause.written for line in reply.lines) == text
    assert (len(reply.lines), len(voices.dues)) == (lines, voiced)


@pytest.mark.parametrize(("is_strained", "order"), [(False, []), (True, ["accepted with 0 clauses made"])])
async def test_a_strained_worker_voices_no_reply_that_may_be_thrown_away(monkeypatch, is_strained, order):
    monkeypatch.setattr(room_tts, "SCHEDULER", SimpleNamespace(is_strained=is_strained))
    voices, seen = Voices(), []

    async def go_ahead():
        seen.append(f"accepted with {len(voices.dues)} clauses made")

    assert await narrate(voices, "Seven days.", go_ahead)
    assert seen == order


async def test_eight_replies_in_a_minute_fit_azures_free_tier():
    text = (
        "Well, the kettle is on. The tea is in the tin, behind the jam. Milk is in the door. Cups hang above."
    )

    async with AzureVoice() as azure:
        azure.per_minute = 20
        voices = real.Voices(Settings.model_validate({"ROOMTONE_TTS": "azure", **azure.settings}))
        for _ in range(8):
            async for frame in frames(voices, Reply(), [f"{word} " for word in text.split()]):
                frame.userdata[LINE].played += 2 * frame.samples_per_channel
    assert not voices.warnings
    assert " ".join(asked.text for asked in azure.asked) == " ".join([text] * 8)
