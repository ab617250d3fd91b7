"""The requests of every day, answered without the model: docs/everyday.md."""

from agent.tools.everyday.everyday import Everyday
from agent.tools.everyday.matching import match, warm
from agent.tools.everyday.request import Known, Match
from agent.tools.everyday.ringing import ring_announcement

__all__ = ["Everyday", "Known", "Match", "match", "ring_announcement", "warm"]
