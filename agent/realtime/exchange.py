"""One request and its answer, with the tools in between, on as many connections as it takes."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from livekit.agents import llm

from agent.audio.samples import Samples
from agent.llm.prompt import Message, Prompt
from agent.realtime import briefing
from agent.realtime.catching_up import CatchUp
from agent.realtime.connection import Calls, Connection
from agent.realtime.trouble import RealtimeError
from agent.realtime.voiced import Voiced
from agent.tools.tool import TurnContext
from agent.tools.toolbox import Toolbox
from roomtone.events import Event, Tool

MOST_ROUNDS = 6

Results = dict[tuple[str, str], str]  # by a tool's name and arguments


class Exchange:
    def __init__(
        self,
        prompt: Prompt,
        sound: Samples | None,
        context: TurnContext,
        toolbox: Toolbox,
        say: Callable[[Voiced | str], None],
        *,
        only_voice: bool,
        earlier: Results,
    ) -> None:
        """`earlier` is what was run for the first half of a request that went on after a pause."""
        self.has_sounded = False
        self.results: Results = {}
        self._prompt = prompt
        self._sound = sound
        self._record = context.record
        self._context = replace(context, record=self._on_event)
        self._question = ""
        self._toolbox = toolbox
        self._say = say
        self._only_voice = only_voice
        self._text = ""
        self._is_new_message = True
        # A service that starts again may ask again, but nothing is done twice.
        self._earlier = dict(earlier)

    @property
    def sayable_results(self) -> str:
        """What the tools gave, where that is fit for a local voice to say as it stands."""
        speaks = {briefing.ASK_AGENT, *(tool.name for tool in self._toolbox.tools if tool.speaks)}
        return " ".join(result for (name, _), result in self.results.items() if name in speaks)

    async def run(self, connection: Connection, news: CatchUp) -> bool:
        """Whether it is done. If not, or if it raises RealtimeError, it can go on with a new connection."""
        self._text = self._text if self.has_sounded else ""
        self._earlier |= self.results
        items = [*briefing.past_items(news.missed), *self._request(connection)]
        await connection.ask(items, self._sound, must_call=self._must_call)
        for _ in range(MOST_ROUNDS):
            calls = await connection.answer(self._on_piece)
            if not calls and self._must_call:
                # Instructions are all that holds Gemini to it. Its own answer has gone unheard.
                await self._call(briefing.ASK_AGENT, "{}")
                return False
            if not calls:
                self._finish(connection)
                return True
            if (outputs := await self._outputs(calls)) is None:
                connection.close()
                return True
            await connection.tell(outputs)
        raise RealtimeError("empty", "it kept calling tools")

    @property
    def _must_call(self) -> bool:
        return self._only_voice and not self.results

    def _request(self, connection: Connection) -> list[llm.ChatItem]:
        prompt, request = self._prompt, self._prompt.history[-1]
        notes = [
            briefing.who_speaks(request.speaker) if request.speaker != connection.speaker else "",
            prompt.note,
            briefing.CANNOT_SEE if prompt.image and not connection.sees else "",
            *(briefing.already_run(name, result) for (name, _), result in self.results.items()),
            briefing.already_said(self._text) if self._text else "",
        ]
        connection.speaker = request.speaker
        connection.known = list(prompt.history)
        words = request.text if self._sound is None else ""
        self._is_new_message = True
        return briefing.request_items(notes, prompt.image if connection.sees else None, words)

    def _on_piece(self, piece: Voiced) -> None:
        if self._must_call:
            return
        text = piece.text
        if text and self._is_new_message:
            self._is_new_message = False
            text = f" {text.lstrip()}" if self._text else text.lstrip()
        self._text += text
        if self.has_sounded:
            self._say(Voiced(text, piece.pcm))
        elif piece.pcm:  # Words alone are held back: until there is sound, another back end can take over.
            self.has_sounded = True
            self._say(Voiced(self._text, piece.pcm))

    def _finish(self, connection: Connection) -> None:
        if not self.has_sounded:
            if not self._text.strip():
                raise RealtimeError("empty")
            self._say(self._text)
        self.remember(connection)

    def remember(self, connection: Connection) -> None:
        answer = [Message("assistant", self._text)] if self._text.strip() else []
        connection.known = [*self._prompt.history, *answer]

    async def _outputs(self, calls: Calls) -> list[llm.FunctionCallOutput] | None:
        """None if a tool waits for a yes. Its question is said word for word, so by the local voice."""
        outputs = []
        for call in calls:
            result = await self._call(call.name, call.arguments)
            if self._question:
                self._say(f" {self._question}" if self.has_sounded else self._question)
                return None
            outputs.append(
                llm.FunctionCallOutput(name=call.name, call_id=call.call_id, output=result, is_error=False)
            )
        self._is_new_message = True
        return outputs

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Tool) and event.question and event.status == "awaiting":
            self._question = event.question
        self._record(event)

    async def _call(self, name: str, arguments: str) -> str:
        given = _parsed(arguments)
        key = (name, arguments if given is None else json.dumps(given, sort_keys=True))
        if self._only_voice:
            key = (briefing.ASK_AGENT, "")
            if key not in self.results:
                request = str((given or {}).get("request") or self._context.request)
                self.results[key] = await self._toolbox.consult(request, self._context)
        elif key in self._earlier:
            self.results[key] = self._earlier[key]
        else:
            self.results[key] = await self._toolbox.call(
                name, arguments if given is None else given, self._context
            )
        return self.results[key]


def _parsed(arguments: str) -> dict[str, Any] | None:
    """None if they are no JSON object. Gemini sends null for a tool that takes none."""
    try:
        given = json.loads(arguments or "{}") or {}
    except ValueError:
        return None
    return given if isinstance(given, dict) else None
