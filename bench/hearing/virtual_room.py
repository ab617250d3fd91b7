"""A room's hearing in virtual time, from the listener to the floor's verdicts. Nothing is ever answered."""

import asyncio
import functools

import numpy as np
from livekit.local_inference import init_eot

from agent.audio.echo import OwnSound
from agent.audio.samples import WINDOW_S
from agent.stt.engines import SttEngines
from agent.stt.stream import HearingError
from agent.turns.addressing.attention import Attention
from agent.turns.addressing.bids import Bids
from agent.turns.addressing.rules import Verdict
from agent.turns.addressing.speech import Person
from agent.turns.floor import Floor
from agent.turns.listener import Listener
from agent.turns.utterance import Utterance
from bench.latency.material import room_noise
from roomtone.rooms import RoomSettings
from tests.support.hearing import small_stt_engines, windows_of
from tests.support.recordings import RATE
from tests.support.virtual_time import run_in_virtual_time


class _Onlooker:
    """In place of the conversation and the room's signals. It notes each decision."""

    answering = sounding_since = None
    is_replying = is_ringing = reply_asks = False

    def __init__(self) -> None:
        self.decisions: list[dict] = []
        self.began = asyncio.get_running_loop().time()

    def request(self, utterance: Utterance, verdict: Verdict, _accepted: Verdict | None = None) -> None:
        text = verdict.said or utterance.text
        at_s = asyncio.get_running_loop().time() - self.began
        self.decisions.append(
            {"action": verdict.action, "reason": verdict.reason, "text": text, "at_s": at_s}
        )

    ignore = request

    def could_not_hear(self, error: HearingError, **_: object) -> None:
        self.decisions.append({"action": "fail", "reason": "failed", "text": str(error)})

    def _nothing(self, *_: object) -> None: ...

    show = speculate = discard = set_paused = interrupt = _nothing
    show_window = chime_awake = chime_closing = _nothing


@functools.cache
def _stt_engines() -> SttEngines:
    init_eot()
    return small_stt_engines()


def decisions_on(samples: np.ndarray, name: str, mode: str = "wake") -> list[dict]:
    """What a room that has heard nothing before makes of this sound."""
    return run_in_virtual_time(_play(samples, name, RoomSettings(attention=mode), _stt_engines()))


async def _play(samples: np.ndarray, name: str, settings: RoomSettings, engines: SttEngines) -> list[dict]:
    onlooker = _Onlooker()
    attention = Attention(name, lambda: settings, onlooker, lambda _: False)
    floor = Floor(onlooker, attention, Bids(lambda _: False))
    listener = Listener(Person("ada", "Ada"), engines, OwnSound(RATE), floor, lambda: settings)
    for window in windows_of(samples):
        listener.hear(window)
        await asyncio.sleep(WINDOW_S)
    for window in windows_of(room_noise()):
        if not listener.utterance:
            break
        listener.hear(window)
        await asyncio.sleep(WINDOW_S)
    await listener.aclose()
    return onlooker.decisions
