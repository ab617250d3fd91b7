"""A Toolbox on a scripted model, with a room's side of it: turns, a journal and announcements."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence

from agent.llm.attempt import Patience
from agent.llm.client import LlmClient
from agent.llm.dialect import forget_lessons
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Message, Prompt, system_prompt
from agent.tools.tool import Tool, TurnContext
from agent.tools.toolbox import Toolbox
from roomtone.events import Event
from roomtone.model_choice import ModelChoice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.scripted_model import ScriptedModel
from tests.support.turn_context import turn_context


class ToolRoom:
    def __init__(
        self, model: ScriptedModel, llm_client: LlmClient, tools, settings: Settings, **options
    ) -> None:
        self.model, self.llm_client = model, llm_client
        self.settings = RoomSettings()
        self.events: list[Event] = []
        self.announced: list[str] = []
        self.is_real = asyncio.Event()
        self.is_real.set()
        self.toolbox = Toolbox(settings, llm_client, tools, self.announced.append, **options)

    def context(self, request: str = "", turn_id: str | None = None, **more) -> TurnContext:
        usual = {"turn_id": turn_id, "settings": self.settings, "go_ahead": self.is_real.wait}
        return turn_context(request, self.events.append, speaker="Ana", **usual | more)

    def prompt(self, request: str, **more) -> Prompt:
        return Prompt(system_prompt("Juniper", self.settings), (Message("user", request),), **more)

    async def ask(self, request: str, turn_id: str | None = None, **more) -> str:
        """What is said in reply, notices too."""
        parts = [
            part
            async for part in self.toolbox.reply(self.prompt(request), self.context(request, turn_id, **more))
        ]
        return "".join(
            p.spoken if isinstance(p, SpokenFault) else p if isinstance(p, str) else "" for p in parts
        ).strip()

    def statuses(self, name: str) -> list[str]:
        return [event.status for event in self.events if event.type == "tool" and event.name == name]


@contextlib.asynccontextmanager
async def tool_room(
    tools: Callable[[], Sequence[Tool]], settings: Settings | None = None, **options
) -> AsyncIterator[ToolRoom]:
    forget_lessons()
    async with ScriptedModel() as model:
        llm_client = LlmClient(ModelChoice(model.url, "scripted"), Patience(holding_s=60, pause_s=0.001))
        room = ToolRoom(model, llm_client, tools, settings or Settings(), **options)
        async with contextlib.aclosing(llm_client), contextlib.aclosing(room.toolbox):
            yield room
