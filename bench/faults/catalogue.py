"""The faults that can be dealt."""

import itertools
import random
import signal
from collections.abc import Iterator
from dataclasses import dataclass

from tests.support.house import Child
from tests.support.scripted_model import Step


@dataclass(frozen=True)
class ProcessFault:
    name: str
    child: Child
    how: signal.Signals = signal.SIGKILL


@dataclass(frozen=True)
class ModelFault:
    """What the model does with every request of one round."""

    name: str
    step: Step


Fault = ProcessFault | ModelFault

_HALF_A_REPLY = [{"content": "Well,"}, {"content": " I think"}, {"content": " that the"}]

WITH_SCRIPTED_MODEL: list[Fault] = [
    ProcessFault("kill -9 the worker", "agent"),
    ProcessFault("kill -9 the token server", "server"),
    ProcessFault("kill -9 LiveKit", "livekit"),
    ProcessFault("the worker hangs", "agent", signal.SIGSTOP),
    ModelFault("the model gives 500", {"status": 500, "body": {"error": {"message": "runner has stopped"}}}),
    ModelFault("the model gives a web page", {"status": 502, "text": "<h1>Bad Gateway</h1>"}),
    ModelFault("the model sends no byte", {"delay_s": 3600}),
    ModelFault("the model stalls in mid-reply", {"deltas": _HALF_A_REPLY, "then": "hang"}),
    ModelFault("the model hangs up in mid-reply", {"deltas": _HALF_A_REPLY, "then": "reset"}),
    ModelFault("the model's reply is empty", {"deltas": [], "finish_reason": "stop"}),
    ModelFault(
        "the model thinks for ever", {"deltas": [{"reasoning": "Hm. "}], "gap_s": 0.1, "endless": True}
    ),
]
WITH_OLLAMA: list[Fault] = [ProcessFault("kill -9 Ollama", "ollama")]


def dealt(faults: list[Fault], chance: random.Random) -> Iterator[Fault]:
    """Like a deck of cards, so that each comes once before any comes twice."""
    return itertools.chain.from_iterable(chance.sample(faults, len(faults)) for _ in itertools.count())
