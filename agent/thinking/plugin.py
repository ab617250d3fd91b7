"""The Thinker as LiveKit's `llm.LLM`. AgentSession generates no reply unless it has one."""

import contextlib
from typing import TYPE_CHECKING, Any

from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, APIConnectOptions, llm, utils

from agent.thinking.faults import Failure
from agent.thinking.prompt import Message, Prompt

if TYPE_CHECKING:
    from agent.thinking.thinker import Thinker


class ThinkerLLM(llm.LLM[Any]):
    def __init__(self, thinker: "Thinker") -> None:
        super().__init__()
        self.thinker = thinker

    @property
    def model(self) -> str:
        return self.thinker.model_name

    def chat(
        self,
        *,
        chat_ctx: llm.ChatContext,
        tools: list[llm.Tool] | None = None,
        conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS,
        **_: Any,
    ) -> llm.LLMStream:
        return _Stream(self, chat_ctx, conn_options)


class _Stream(llm.LLMStream):
    """Says its failures, never raises them: AgentSession closes for good at the fourth error in a row."""

    def __init__(self, model: ThinkerLLM, chat_ctx: llm.ChatContext, conn_options: APIConnectOptions) -> None:
        super().__init__(model, chat_ctx=chat_ctx, tools=[], conn_options=conn_options)
        self._thinker = model.thinker

    async def _run(self) -> None:
        reply_id, gap = utils.shortuuid(), ""
        async with contextlib.aclosing(self._thinker.reply(_prompt_from(self.chat_ctx))) as reply:
            async for part in reply:
                if isinstance(part, str):
                    text, gap = part, " "
                else:
                    text = gap + part.spoken if isinstance(part, Failure) else f"{part.text} "
                delta = llm.ChoiceDelta(role="assistant", content=text)
                self._event_ch.send_nowait(llm.ChatChunk(id=reply_id, delta=delta))


def _prompt_from(context: llm.ChatContext) -> Prompt:
    texts = [(message.role, message.text_content or "") for message in context.messages()]
    system = " ".join(text for role, text in texts if role in ("system", "developer"))
    history = [Message(role, text) for role, text in texts if role == "user" or role == "assistant"]
    return Prompt(system, tuple(history))
