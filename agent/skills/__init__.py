"""The requests of every day, answered without the model: docs/everyday.md."""

from agent.lang.request import Known, Match
from agent.lang.ringing import ring_announcement
from agent.skills.everyday import Everyday
from agent.skills.matching import match, warm

__all__ = ["Everyday", "Known", "Match", "match", "ring_announcement", "warm"]
