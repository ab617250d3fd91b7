"""A message or a list, for the phone of somebody who is not in a room."""

import re
from dataclasses import dataclass

from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import as_said
from agent.lang.english.wording import sentence
from agent.lang.errors import ToolError
from agent.lang.likeness import named
from agent.lang.request import Outcome, Request
from agent.lang.requests.unavailable import UnavailableRequest
from agent.skills.household import Household
from agent.skills.lists.finding import list_called, the_list
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext

_MOST_CHARS = 3900
_SEND = "(?:send|text|message|forward|push)"
_LIST = re.compile(
    rf"(?i){_SEND} (?:(?P<first>\w+) )??(?:the|my"
    r"|our) (?:(?P<list>[\w -]+?) )?list(?: to (?P<to>.+?)(?:'s)?(?: phone| mobile)?)?"
)
_MESSAGE = re.compile(
    rf"(?i)(?:(?P<verb>tell|let)|{_SEND}(?: a \w+ to)?) (?P<to>(?:my )?\w+(?: \w+)??)"
    r"(?P<joint>,? (?:know that|know|that|to|a \w+ (?:saying|that)|saying|and say)|[:,])? (?P<text>.+)"
)
_THEMSELVES = ("me", "my", "myself", "us")


@dataclass(frozen=True)
class NoticeRequest(Request):
    """`action` is "send_list" or "send_message"."""

    to: str = ""  # empty for whoever asks
    text: str = ""  # the message, or the list's name


class NoticesSkill(Skill[NoticeRequest]):
    name, request_type, connection = "notices", NoticeRequest, "notify"
    ability = "send a list or a message to a phone"

    def answers_as(self, request: NoticeRequest) -> str:
        return "intercom"

    async def claim(self, found: Request | None, context: TurnContext) -> Request | None:
        if context.settings.language != "en" or not re.search(
            rf"(?i)\b(?:tell|let|{_SEND})\b", context.request
        ):
            return None
        said = as_said(core_of(context.request), context.request)
        if wish := _LIST.fullmatch(said):
            to = wish["to"] or wish["first"] or "me"
            person = "" if to.lower() in _THEMSELVES else _person(to, context)
            return (
                None
                if person is None
                else NoticeRequest("send_list", to=person, text=(wish["list"] or "").lower())
            )
        if (
            found
            or not (wish := _MESSAGE.fullmatch(said))
            or wish["to"].lower().split()[0] in ("me", "us", "it", "the", "a")
        ):
            return None
        text = wish["text"]
        if person := _person(wish["to"], context):
            return NoticeRequest(
                "send_message", to=person, text=context.request[context.request.find(text) :] or text
            )
        is_message = wish["verb"] and (wish["joint"] or "").endswith("that")
        return UnavailableRequest("messages") if is_message else None

    async def perform(
        self, request: NoticeRequest, household: Household, context: TurnContext
    ) -> Outcome[NoticeRequest]:
        title, text, what = f"From {context.speaker}", sentence(request.text), "that"
        if request.action == "send_list":
            name = list_called(request.text, await household.list_names())
            items, what = (
                [one.text for one in await household.items(name) if not one.done],
                the_list(name, context),
            )
            if not items:
                raise ToolError(f"There's nothing on {what}.")
            title, text = sentence(what.removeprefix("the ")).rstrip("."), "\n".join(items)
        if len(text) > _MOST_CHARS:
            raise ToolError("That's too long to send.")
        body = {"to": request.to or None, "title": title, "text": text}
        if (await household.call("POST", "notices", body=body))["sent"]:
            return Outcome(f"Sent {what} to {request.to or 'you'}.")
        return Outcome(f"I haven't been able to send {what} yet. I'll keep trying.")


def _person(said: str, context: TurnContext) -> str | None:
    found = named(said.lower().removeprefix("my "), context.setup.people)
    return found.pop() if len(found) == 1 else None
