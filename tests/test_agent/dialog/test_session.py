"""The session with its real STT, LLM, TTS and VAD. The answer and the voice are stand-ins."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import numpy as np
import pytest
from livekit import rtc
from livekit.agents import ChatContext

from agent.dialog.room_tts import RoomTTS
from agent.dialog.session import Assistant, RoomLLM, RoomSTT, Session
from agent.dialog.turn import BYTES_PER_S, ActiveTurn, Turn
from agent.plugins.hooks import Hooks
from agent.stt.stream import Transcription
from agent.transport.playout import Playout
from roomtone.rooms import RoomSettings
from tests.support.waiting import until

SOUND = np.arange(1, BYTES_PER_S // 20 + 1, dtype=np.int16).tobytes()


async def answer(turn):
    if turn.text == "Break.":
        raise RuntimeError("A fault of our own.")
    yield turn.reply.cue("One moment. ", "holding")
    yield turn.reply.cue(turn.text, "answer")


async def speak(clause, room, **_):
    yield SOUND


@pytest.fixture
async def room():
    played, active = [], ActiveTurn()
    playout = Playout(lambda line, pcm: played.append((line, pcm)), volume=lambda: 1)
    hooks = Hooks(SimpleNamespace(tools=[], at={}), stt_stream=None)
    room_tts = RoomTTS(active, Mock(speak=speak, batching=lambda _: None), RoomSettings, lambda: True, hooks)
    stt_stream = Mock(read=AsyncMock(return_value=Transcription("Good day.")))
    session = Session(RoomSTT(lambda: stt_stream), RoomLLM(active, Mock(answer=answer)), room_tts, playout)
    await session.start(Assistant(instructions=""), record=False)
    playing = asyncio.create_task(playout.run())
    yield SimpleNamespace(session=session, active=active, played=played, stt_stream=stt_stream)
    await session.aclose()
    playing.cancel()
    await playout.source.aclose()


async def take(room, text):
    handles = []
    room.session.once("speech_created", lambda event: handles.append(event.speech_handle))
    room.active.turn = turn = Turn(text)
    room.session.room_stt.preflight(text)
    room.session.room_stt.commit(text)
    await until(lambda: handles and handles[0].done(), "the reply to end")
    return turn.reply


async def test_a_turn_goes_through_the_stt_llm_and_tts_and_each_line_keeps_its_own_sound(room):
    measured = set()
    for part in (room.session.llm, room.session.tts):
        part.on("metrics_collected", lambda metrics: measured.add(metrics.type))
    reply = await take(room, "It rains.")

    lines = [line for line in reply.lines if line.clause.spoken]
    assert [(line.kind, line.clause.spoken) for line in lines] == [
        ("holding", "One moment."),
        ("answer", "It rains."),
    ]
    for line in lines:
        assert b"".join(pcm for each, pcm in room.played if each is line) == SOUND
    assert measured == {"llm_metrics", "tts_metrics"}


async def test_failures_in_a_row_do_not_close_it(room):
    for _ in range(5):
        assert not (await take(room, "Break.")).lines
    assert (await take(room, "It rains.")).lines


async def test_text_left_from_a_dropped_draft_does_not_touch_the_next_reply(room):
    room.active.turn = turn = Turn("Tea is ready.")
    turn.reply.cue(turn.text, "announcement")
    async with room.session.tts.stream() as stream:
        stream.push_text("It rains.")
        stream.end_input()
        assert not [audio async for audio in stream]
    assert len(turn.reply.cues) == 1 and not turn.reply.lines


async def test_each_part_also_works_alone(room):
    session, room.active.turn = room.session, Turn("Hi.")
    assert (await session.llm.chat(chat_ctx=ChatContext()).collect()).text == "One moment. Hi."
    assert bytes((await session.tts.synthesize("Hi.").collect()).data).startswith(SOUND)

    one_second_in_stereo = rtc.AudioFrame(np.full(96000, 8192, np.int16).tobytes(), 48000, 2, 48000)
    assert (await session.stt.recognize(one_second_in_stereo)).alternatives[0].text == "Good day."
    [samples] = room.stt_stream.add.call_args.args
    assert len(samples) == 16000 and np.median(samples) == pytest.approx(0.25, abs=0.01)
