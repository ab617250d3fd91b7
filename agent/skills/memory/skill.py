"""Which words are about memories, and what is done for each."""

import re
from typing import Any

from agent.lang.english.requests.memory_answers import agrees_to_forget
from agent.lang.errors import ToolError
from agent.lang.likeness import says_my
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.memory import MemoryRequest
from agent.meaning.classifier import Meaning
from agent.meaning.encoder import Encoder
from agent.skills.arguments import TEXT, action_of, one_of, text_of
from agent.skills.household import Household
from agent.skills.memory.actions import about, forget, memories, not_of_others, remember
from agent.skills.memory.search import MemorySearch
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.skills.unavailable import missing_topic
from agent.tools.tool import TurnContext

_ASKS_WHERE = re.compile(r"(?i)\W*where(?:['’]s| is| are| did| have)? (?:the|my|our|i|we)\b")
_ASKS = re.compile(r"(?i)\W*(what|when|where|which|who|how)\b")
# Of these a person may have told it something. The weather and the news are not remembered.
_PERSONAL = ("calendar", "accounts", "car", "orders", "messages", "places")
# Only so near an answer is better than "I'm not connected".
_NEAR_COSINE = 0.55

_ACTIONS = {"remember": remember, "forget": forget, "memories": memories}
_MEMORY = {"remember": "remember", "forget": "forget", "recall": "memories"}


def _memory(arguments: Arguments, _: TurnContext) -> MemoryRequest:
    request = MemoryRequest(action_of(arguments, _MEMORY), text=text_of(arguments, "text"))
    if request.action != "memories" and not request.text:
        raise ToolError(f"I didn't catch what to {request.action}. Please say it again.")
    return request


class MemorySkill(Skill[MemoryRequest]):
    name, request_type = "memory", MemoryRequest
    tool = SkillTool(
        "memory", "Facts the user asks you to keep", _memory, {"action": one_of(_MEMORY), "text": TEXT}
    )

    ability = "remember things"

    def __init__(self, encoder: Encoder) -> None:
        self.search = MemorySearch(encoder)

    async def resemble(
        self, meaning: Meaning, household: Household, context: TurnContext
    ) -> MemoryRequest | None:
        """ "Where's the car?", and questions that would otherwise be told that it cannot know."""
        said, asks_where = context.request, _ASKS_WHERE.match(context.request)
        if context.is_guest or not (
            asks_where or (_ASKS.match(said) and missing_topic(meaning, context) in _PERSONAL)
        ):
            return None
        try:
            everything = await household.memories()
        except ToolError:
            return None
        self.search.keep_up(everything)
        near = self.search.nearest(
            said, not_of_others(everything, context.speaker) if says_my(said) else everything
        )
        # "Where is the Eiffel Tower?" asks nothing of the household.
        is_ours = asks_where and not re.search(r" [A-Z]\w", said.lstrip())
        found = [
            one.id
            for one, cosine in near[:2]
            if cosine > near[0][1] - 0.05 and (is_ours or cosine >= _NEAR_COSINE)
        ]
        return MemoryRequest("memories", among=tuple(found)) if found else None

    async def follow(
        self, last: Exchange[MemoryRequest], household: Household, context: TurnContext
    ) -> MemoryRequest | None:
        return last.outcome.awaits if agrees_to_forget(context.request) else None

    async def resolve(
        self, request: MemoryRequest, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> MemoryRequest | None:
        return request if not request.needs or about(request.text, await household.memories()) else None

    async def perform(
        self, request: MemoryRequest, household: Household, context: TurnContext
    ) -> Outcome[MemoryRequest]:
        return await _ACTIONS[request.action](household, request, context)
