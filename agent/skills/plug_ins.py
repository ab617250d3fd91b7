"""The skills that plug-ins add, each known by a few example sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.lang.request import Outcome, Request
from agent.lang.words import words_of
from agent.llm.calls import ToolCall
from agent.meaning.classifier import TALK, Meaning, unpunctuated
from agent.meaning.encoder import Encoder
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.skills.unavailable import SENTENCES
from agent.tools.runner import Run
from agent.tools.tool import PluginSkill, TurnContext
from agent.tools.toolbox import LIMITS

# Cosines to the nearest example. Where another skill is likelier than not, it has to be nearly the same.
NEAR, VERY_NEAR = 0.6, 0.8


@dataclass(frozen=True)
class PluginRequest(Request):
    """`action` is the name of its function."""


class PluginSkills(Skill[PluginRequest]):
    name, request_type, journals_itself = "plugins", PluginRequest, True

    def __init__(self, skills: Sequence[PluginSkill], encoder: Encoder, secrets: Sequence[str]) -> None:
        self._skills = {skill.tool.name: skill for skill in skills}
        self._vectors = {
            name: encoder.encode_all([unpunctuated(one) for one in skill.examples])
            for name, skill in self._skills.items()
        }
        self._encoder, self._secrets = encoder, secrets

    def answers_as(self, request: PluginRequest) -> str:
        return self._skills[request.action].plugin

    async def match(self, household: Household, context: TurnContext) -> PluginRequest | None:
        """An example word for word, which also works in other languages."""
        words = words_of(context.request)
        same = (name for name, skill in self._skills.items() if words in map(words_of, skill.examples))
        return None if context.is_guest else next(map(PluginRequest, same), None)

    async def resemble(
        self, meaning: Meaning, household: Household, context: TurnContext
    ) -> PluginRequest | None:
        if context.is_guest or not self._skills:
            return None
        vector = self._encoder.encode(unpunctuated(context.request))
        cosine, name = max(
            (float((examples @ vector).max()), name) for name, examples in self._vectors.items()
        )
        is_free = meaning.chance_of(TALK, *SENTENCES.keys() - context.setup.connected) > 0.5
        return PluginRequest(name) if cosine >= (NEAR if is_free else VERY_NEAR) else None

    async def perform(
        self, request: PluginRequest, household: Household, context: TurnContext
    ) -> Outcome[PluginRequest]:
        """As a tool is run, so that it is journaled first, and a successor never runs it again."""
        run = Run(ToolCall(request.action, {}), self._skills[request.action].tool, self._secrets)
        return Outcome((await run.outcome(context, LIMITS.call_s)).text)
