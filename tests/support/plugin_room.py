"""A room as far as plug-ins can tell: a turn, its journal, and the moment at which it becomes real."""

import asyncio
import textwrap
from pathlib import Path

from agent.plugins.hooks import Hooks
from agent.plugins.loading import Plugins
from agent.stt.stream import Transcription
from agent.tools.tool import TurnContext
from roomtone.settings import Settings
from tests.support.turn_context import turn_context

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_IMPORTS = "import asyncio, sys, threading\nfrom roomtone.plugins import *\n"


def write_plugin(folder: Path, source: str, name: str = "mine", patience_s: float = 20) -> Path:
    path = folder / f"{name}.py"
    path.write_text(f"{_IMPORTS}plugin = Plugin(patience_s={patience_s})\n{textwrap.dedent(source)}")
    return path


class _Counting:
    """Stands in for a recogniser: it reads how many samples it was given."""

    def add(self, samples) -> None:
        self._count = len(samples)

    async def read(self) -> Transcription:
        return Transcription(f"{self._count} samples")

    def close(self) -> None:
        pass


class PluginRoom:
    def __init__(self, *paths: Path, load_within_s: float = 20, **settings: str) -> None:
        named = {"ROOMTONE_PLUGINS": ",".join(map(str, paths))} if paths else {}
        self.now_s = 0.0
        self.plugins = Plugins(
            Settings.model_validate(named | settings), load_within_s=load_within_s, clock=lambda: self.now_s
        )
        self.hooks = Hooks(self.plugins, _Counting)
        self.events = []
        self.is_real = asyncio.Event()
        self.is_real.set()

    def turn(self, turn_id: str = "t1") -> TurnContext:
        return turn_context("", self.events.append, turn_id=turn_id, go_ahead=self.is_real.wait)

    @property
    def faults(self) -> list[str]:
        return [event.message for event in self.events if event.type == "fault"]

    @property
    def shown(self) -> list:
        return [event for event in self.events if event.type == "shown"]
