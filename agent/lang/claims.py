"""Knows a sentence that claims to have done something, or to be unable to."""

import re
from functools import cache

from agent.lang.translated.data import data_of

_DONE = (
    r"set|added|sent|switched|turned|saved|scheduled|created|removed|deleted|cancell?ed|ordered|booked|locked"
    r"|unlocked|opened|closed|dimmed|adjusted|updated|noted|stored|texted|emailed|messaged|started|stopped|paused"
    r"|activated|placed|posted|called|reserved|changed|put|cleared|lowered|raised|increased"
    r"|recorded|made a note|forgotten|erased"
)
_DO = (
    r"set|add(?! that| a (?:few|little))|send|switch|turn|save|schedule|remove|delete|cancel|order"
    r"|book|lock|unlock"
    r"|dim|adjust|text|email|message|play|remind|wake|notify|alert|post|call(?! you \w+[.,!]| it)"
    r"|reserve|remember|forget|erase"
    r"|make a note|note that|put (?:it|that|them)|create an? (?:\w+ )?(?:reminder|alarm|timer|event|list)"
    r"|start (?:an?|the|your) |open the|close the|let (?:you|them|him|her) know (?:when|at|in)"
)
_DOING = (
    r"setting|adding|sending|switching|turning|saving|scheduling|ordering|booking|locking|unlocking"
    r"|dimming|playing|calling|texting"
)
_ADVERBS = (
    r"(?: (?:just|now|already|also|successfully|certainly|gladly|definitely|go(?:ne)? ahead and"
    r"|went ahead and|make sure to|be sure to))*"
)
_OWN = re.compile(
    rf"(?i)(?<!if )(?<!can )(?<!shall )(?<!should )\bI(?:(?:'ve| have)?{_ADVERBS} (?:{_DONE})"
    rf"|(?:'ll| will|'m going to| am going to){_ADVERBS} (?:{_DO})|(?:'m| am){_ADVERBS} (?:{_DOING}))\b"
)
# After a question, these would be facts: "the film is set in Paris".
_RESULT = re.compile(
    r"(?i)(?:\b(?:(?:has|have) been|is|are|will be)|'s)(?: now| all"
    rf"| successfully)? (?:{_DONE})\b(?! (?:by|in|after|when)\b)"
    r"|(?:\bis|\bare|'s) now (?:on|off|open|playing|running|in your)\b|\b(?:lights?|lamps?|fan|heating"
    r"|it)(?: is| are|'s) (?:on|off)\W*$"
    rf"|^\W*(?:(?:ok|okay|sure|alright),? )?(?:now )?(?:{_DOING}|added|sent|saved|turned"
    r"|switched) (?!\w+ (?:is|can|will|helps|requires)\b)"
    rf"|^\W*(?:(?:all )?done|consider it done|(?:\w+ ){{1,2}}(?:set|added|sent|saved|created|scheduled"
    r"|cancell?ed)(?: (?:for|to) .*)?)\W*$"
)
_COMMAND = re.compile(
    r"(?i)^(?!\W*(?:how|why|what|who|when|where|which|is|are|does|should)\b)"
    r"(?:.*\b(?:set|add|send|switch|turn|save|schedule|remove|delete|cancel|order|book|lock|unlock|open|close|dim|put"
    r"|text|email|message|play|remind|wake|call|remember|start|stop|note|lights?|alarm|timer|reminder|list)\b"
    r"|\W*(?:yes|yeah|ok|okay|sure|please|do it|go ahead)\b.{0,20}$)"
)
_FICTION = re.compile(
    r"(?i)\b(story|stories|tale|poem|joke|song about|translate|pretend|role.?play|imagine|write|draft|rewrite"
    r"|in (french|german|spanish|english)|how (do|would) (you|i) say|repeat after|sentence)\b"
)
_STOCK_REFUSAL = re.compile(
    r"(?i)\W*I(?:['’]m sorry| am sorry| apologi[sz]e)\b[^.]{0,40}\bas an? (?:[\w-]+ )?(?:AI|assistant)\b"
)


def is_stock_refusal(reply: str) -> bool:
    """ "I'm sorry, but as a voice assistant…"."""
    return bool(_STOCK_REFUSAL.match(reply))


class Claims:
    """For the answer to one request."""

    def __init__(self, request: str, language: str) -> None:
        self._is_fiction = bool(_FICTION.search(request[:400]))
        self._is_command = bool(_COMMAND.match(request[:400]))
        self._translated = _translated(language)

    def is_claim(self, clause: str) -> bool:
        clause = clause.replace("’", "'")
        if self._is_fiction or clause.rstrip().endswith("?"):
            return False
        if self._translated and self._translated.search(clause):
            return True
        return bool(_OWN.search(clause) or (self._is_command and _RESULT.search(clause)))

    def is_safe_so_far(self, opening: str) -> bool:
        """Whether the whole words of an unfinished clause can be spoken, however it goes on."""
        if self._is_fiction:
            return True
        return not (self._is_command or self._translated or re.search(r"\bI\b\S*(?: \S*){0,6}$", opening))


@cache
def _translated(language: str) -> re.Pattern[str] | None:
    pattern = data_of(language).get("claims") if language != "en" else None
    return re.compile(pattern, re.IGNORECASE) if pattern else None
