"""One true sentence for a request that needs what the box is not connected to. A model would make it up."""

import re

from agent.lang.english.requests.compounds import continues
from agent.lang.english.requests.media import is_for_the_model
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.unavailable import UnavailableRequest
from agent.meaning.classifier import TALK, Meaning
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext

SENTENCES = {
    "weather": "I can't check the weather, because I'm not connected to a forecast.",
    "home": "I can't control or check devices, because I'm not connected to any.",
    "media": "I can't play anything, because I'm not connected to music or radio.",
    "calendar": "I'm not connected to a calendar, but I can set reminders.",
    "mail": "I can't read or send email, because I'm not connected to it.",
    "messages": "I can't call or message anyone, because I'm not connected to a phone or to social media.",
    "news": "I don't know, because I'm not connected to the news.",
    "prices": "I don't know, because I'm not connected to current prices or rates.",
    "traffic": "I don't know, because I'm not connected to maps, traffic or timetables.",
    "places": "I don't know, because I'm not connected to local listings.",
    "orders": "I can't order, book or track anything, because I'm not connected to any shop or service.",
    "accounts": "I can't see or change your accounts, because I'm not connected to any.",
    "car": "I can't check your car, because I'm not connected to it.",
}
LEAST_CHANCE = 0.6
# "How much does it cost?" is about whatever the model was just talking of.
_LEAST_CHANCE_IN_TALK = 0.9
_REFERS_BACK = re.compile(
    r"(?i)^\W*(and|what about|how about)\b|\b(he|she|they|him|that one|does it|was it)\b"
)
_NAMES_MAIL = re.compile(r"(?i)\b(e-?mail|inbox)")


def missing_topic(meaning: Meaning, context: TurnContext, least_chance: float = LEAST_CHANCE) -> str | None:
    last = context.delivery.last_reply
    if last and last.skill == TALK and len(context.request) < 40 and _REFERS_BACK.search(context.request):
        least_chance = max(least_chance, _LEAST_CHANCE_IN_TALK)
    topic = max(SENTENCES, key=meaning.chance_of)
    if topic == "messages" and _NAMES_MAIL.search(context.request):
        topic = "mail"
    if topic == "media" and is_for_the_model(context.request):
        return None
    missing = [one for one in SENTENCES if one not in context.setup.connected]
    return topic if topic in missing and meaning.chance_of(*missing) >= least_chance else None


class UnavailableSkill(Skill[UnavailableRequest]):
    name, request_type, for_guests = "unavailable", UnavailableRequest, True
    journals_itself = True  # Nothing is done, so the page must show no tick.

    async def follow(
        self, last: Exchange[UnavailableRequest], household: Household, context: TurnContext
    ) -> UnavailableRequest | None:
        """ "And tomorrow?". The model has not seen the request that this goes on from."""
        is_missing = last.request.action not in context.setup.connected
        return last.request if is_missing and continues(context.request) else None

    async def perform(
        self, request: UnavailableRequest, household: Household, context: TurnContext
    ) -> Outcome[UnavailableRequest]:
        return Outcome(context.wording(SENTENCES[request.action]))
