"""A conversation with a speech-to-speech back end, with no room around it."""

from contextlib import aclosing
from dataclasses import dataclass

from agent.llm.client import LlmClient
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Message, Prompt, system_prompt
from agent.realtime.realtime import Realtime
from agent.realtime.voiced import Voiced
from agent.tools.toolbox import Toolbox
from roomtone.model_choice import ModelChoice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.turn_context import turn_context


@dataclass
class Answer:
    parts: list

    @property
    def voiced(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Voiced))

    @property
    def seconds(self) -> float:
        return sum(len(part.pcm) for part in self.parts if isinstance(part, Voiced)) / 48000

    @property
    def for_local_voice(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def failure(self) -> SpokenFault | None:
        return next((part for part in self.parts if isinstance(part, SpokenFault)), None)


class Talk:
    def __init__(self, row_id: str, settings: Settings, model_url: str) -> None:
        self.row_id = row_id
        self.tools, self.events, self.history = [], [], []
        self.room = RoomSettings()
        self._llm_client = LlmClient(ModelChoice(model_url, "scripted"))
        self._toolbox = Toolbox(settings, self._llm_client, lambda: self.tools, lambda _text: None)
        self.realtime = Realtime(settings, self._toolbox)

    @property
    def reported(self) -> list[str]:
        return [event.name for event in self.events if event.type == "provider"]

    async def ask(
        self, text, *, sound=None, image=None, note="", go_ahead=None, words=None, turn_id=None
    ) -> Answer:
        """With `words`, it is interrupted once that many have come."""
        self.history.append(Message("user", text, "Ada"))
        prompt = Prompt(system_prompt("Juniper", self.room), tuple(self.history), note, image)
        context = turn_context(
            text, self.events.append, room="home", turn_id=turn_id, settings=self.room, go_ahead=go_ahead
        )
        answer = Answer([])
        async with aclosing(self.realtime.reply(self.row_id, prompt, sound, context)) as parts:
            async for part in parts:
                answer.parts.append(part)
                if words and len(answer.voiced.split()) >= words:
                    break
        if said := answer.voiced + answer.for_local_voice:
            self.history.append(Message("assistant", said))
        return answer

    async def aclose(self) -> None:
        for part in (self.realtime, self._toolbox, self._llm_client):
            await part.aclose()
