"""No state lasts for ever: each deadline, made short, ends what it guards against."""

import asyncio
import contextlib
import itertools
import time
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from livekit import rtc

from agent.audio.echo import OwnSound
from agent.audio.samples import WINDOW_S, WINDOW_SAMPLES
from agent.dialog import conversation
from agent.dialog.conversation import Conversation
from agent.dialog.room_tts import RoomTTS
from agent.dialog.session import Assistant, RoomLLM, RoomSTT, Session
from agent.dialog.transcript import Transcript
from agent.dialog.turn import BYTES_PER_S, LINE, ActiveTurn, Line, Reply, Turn
from agent.llm.attempt import Patience
from agent.llm.client import LlmClient
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Message, Prompt
from agent.plugins.hooks import Hooks
from agent.transport import playout
from agent.transport.playout import Playout
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE
from agent.turns import listener
from agent.turns.addressing.speech import Person
from agent.turns.listener import Listener
from roomtone.model_choice import ModelChoice
from roomtone.rooms import RoomSettings
from tests.support.hearing import small_stt_engines, willing_floor, windows_of
from tests.support.recordings import joined, synthesise
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until


def frame_of(text: str, reply: Reply, kind: str = "answer") -> rtc.AudioFrame:
    sound, line = bytes(BYTES_PER_S // 10), Line(reply, Clause(text, text, ends_sentence=True), kind)
    reply.lines.append(line)
    return rtc.AudioFrame(sound, SAMPLE_RATE, 1, len(sound) // 2, userdata={LINE: line})


@pytest.fixture
async def output():
    output = Playout(on_played=lambda *_: None, volume=lambda: 1)
    yield output
    await output.source.aclose()


async def test_a_track_that_takes_no_sound_fails_the_job_so_that_another_comes(output, monkeypatch):
    monkeypatch.setattr(playout, "STUCK_S", 0.05)
    monkeypatch.setattr(output.source, "capture_frame", lambda _frame: asyncio.Event().wait())
    playing = asyncio.create_task(output.run())

    await output.capture_frame(frame_of("Hello.", Reply()))

    await until(playing.done, "the playout to give up", 2)
    assert isinstance(playing.exception(), TimeoutError)


async def test_speaking_with_no_more_sound_ends_in_a_notice_and_the_next_turn_works(output, monkeypatch):
    monkeypatch.setattr(conversation, "STALLED_S", 1)

    async def echo(turn):
        yield turn.reply.cue(turn.text, "answer")

    async def speak(clause, room, *, due_in_s):
        yield bytes(BYTES_PER_S // 10)
        if clause.written == "Hang.":
            await asyncio.Event().wait()

    journal, replies = [], asyncio.Queue()
    answerer = Mock(
        answer=echo, settings=RoomSettings(), may_decline=lambda _: False, context_of=lambda _: None
    )
    active, hooks = ActiveTurn(), Hooks(SimpleNamespace(tools=[], at={}), stt_stream=None)
    room_tts = RoomTTS(active, Mock(speak=speak, batching=lambda _: None), RoomSettings, lambda: True, hooks)
    session = Session(RoomSTT(Mock()), RoomLLM(active, answerer), room_tts, output)
    talk = Conversation(
        session,
        answerer,
        output,
        captions=Mock(),
        camera=Mock(),
        transcript=Transcript(
            journal.append, Mock(), Mock(), Mock(), lambda _: False, keeps_ignored_words=False
        ),
        ringer=Mock(is_ringing=False),
        is_floor_free=lambda: True,
        on_idle=Mock(),
    )
    await session.start(Assistant(instructions=""), record=False)
    loops = asyncio.gather(output.run(), talk.run())
    try:
        talk.take(Turn("Hang.", on_done=replies.put_nowait))
        await until(lambda: session.agent_state == "speaking", "it to speak")
        assert "went wrong" in await asyncio.wait_for(replies.get(), 10)
        await until(lambda: session.agent_state == "listening", "it to listen again")

        talk.take(Turn("Hello.", on_done=replies.put_nowait))
        assert await asyncio.wait_for(replies.get(), 10) == "Hello."
        await until(lambda: session.agent_state == "listening", "it to listen once more")
        # A room can keep one session for months.
        assert not session.history.items and not session._recorded_events  # noqa: SLF001
    finally:
        await session.aclose()
        loops.cancel()
        await asyncio.gather(loops, return_exceptions=True)
    assert [event.code for event in journal if event.type == "fault"] == ["stalled"]


async def test_a_model_that_drips_words_just_often_enough_ends_at_the_deadline_of_the_whole_reply():
    drip = {"deltas": [{"content": f" {number}"} for number in range(200)], "gap_s": 0.05}
    async with ScriptedModel() as server:
        server.will_follow([drip])
        llm_client = LlmClient(ModelChoice(server.url, "scripted"), Patience(holding_s=60, reply_s=0.3))
        async with contextlib.aclosing(llm_client):
            *said, failure = [
                part async for part in llm_client.reply(Prompt("", (Message("user", "Count."),)))
            ]

        assert isinstance(failure, SpokenFault) and failure.code == "model_runaway"
        assert 0 < len("".join(said).split()) < 200
        await until(lambda: not server.open_streams, "the request to be dropped", 5)


@pytest.fixture(scope="module")
def stt_engines():
    return small_stt_engines()


@pytest.mark.slow
@pytest.mark.parametrize("endless", ["speech", "press"])
async def test_an_utterance_that_would_never_end_is_taken_as_it_stands(stt_engines, monkeypatch, endless):
    monkeypatch.setattr(listener, "LONGEST_UTTERANCE_S", 1.5)
    speech = joined(synthesise("Yellow lemons are lying in a row")).samples
    windows = list(windows_of(speech))
    silence = itertools.repeat(np.zeros(WINDOW_SAMPLES, np.float32))
    sound = itertools.cycle(windows) if endless == "speech" else itertools.chain(windows[:30], silence)
    floor = willing_floor()
    microphone = Listener(Person("ada", "Ada"), stt_engines, OwnSound(SAMPLE_RATE), floor, RoomSettings)
    microphone.hold(True)  # So that no pause ends it.

    def is_taken() -> bool:
        microphone.hear(next(sound))
        return floor.on_finished.called

    async with contextlib.aclosing(microphone):
        await until(is_taken, "the utterance to end", 20, every_s=WINDOW_S)

    [utterance] = floor.on_finished.call_args.args
    assert "yellow" in utterance.text.lower()
    assert time.monotonic() - utterance.started_at >= 1.5
