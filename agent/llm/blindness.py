"""What to do when a picture comes and the model cannot see."""

import re
from typing import Literal

from agent.lang.model_phrases import phrases_in
from agent.llm.dialect import Dialect
from agent.llm.prompt import Prompt
from agent.llm.request import past_sent

_ABOUT_THE_PICTURE = re.compile(
    r"\b(th(is|ese)(?! (morning|afternoon|evening|week|month|year|time))|what('s| is| are) (that|those|it)\b"
    r"|(you|u) see|look at|i look|picture|photo|image|camera|i('m| am)? (holding|wearing)|in my hand)s?\b",
    re.I,
)


def when_blind(prompt: Prompt, dialect: Dialect) -> Literal["decline", "admit", "answer"]:
    if not prompt.image or dialect.images is not False or prompt.may_decline or prompt.rounds:
        return "answer"
    # Asked anyway, a small model describes a picture of its own invention, whatever it is told.
    if prompt.image_from == "photo" or _ABOUT_THE_PICTURE.search(prompt.history[-1].text):
        return "decline"
    if prompt.image_from == "earlier_photo":
        return "answer"
    # A camera that is left on sends a picture with every turn. Saying it once is enough.
    admission = phrases_in(prompt.language).cannot_see
    return "answer" if any(admission in message.text for message in past_sent(prompt, dialect)) else "admit"
