"""What the wording alone says about whom a sentence is for. The lists are fullest for English."""

import re
from itertools import dropwhile

from agent.lang.words import word_set, words_of

# Said to get somebody's ear, with nothing asked yet.
CALLS = word_set("hey hay ok okay oh yo um uh er erm hmm ah eh so well and now dis oye he")
_POLITE = word_set("hi hello please sorry excuse me right alright also then but actually just yes yeah no")
OPENERS = CALLS | _POLITE | word_set("bonjour salut hallo hola")
QUESTION_WORDS = word_set(
    "what what's whats when when's where where's who who's whom whose which why how how's "
    "quel quelle quels quelles qui quand où comment combien pourquoi qu'est "
    "wie wer wann wo warum welche welcher welches qué cuál quién cuándo dónde cómo cuánto cuántos"
)
AUXILIARIES = word_set(
    "is are am was were do does did can could will would shall should may might must has have had"
)
SUBJECTS = word_set("i you we it there that this he she they any anyone anything")
COMMANDS = word_set(
    "add announce answer ask book brighten broadcast buy calculate call cancel change check clear close "
    "continue convert count create define delete describe dim explain find flip forget get give go help keep "
    "let list lock look lower make mute name note open order pause pick play put raise read recommend "
    "remember remind remove repeat resume roll say search send set show shut sing skip slow speak spell "
    "start stop suggest switch take talk teach tell translate turn unlock wake write "
    "allume éteins mets donne raconte mach schalte stell spiel sag erzähl enciende apaga pon dime cuenta"
)
_WISHES = re.compile(r"(i (need|want|wonder|would like)|i'd (like|love)|i'm wondering|let's|don't)\b")
# Longer than this, it is somebody holding forth.
LONGEST_REQUEST_WORDS = 30

_CLOSING = re.compile(
    r"(that'?s|that is|that'll be|that will be|that was|that would be) (all|it|everything)( i needed)?"
    r"|nothing( else| more)?|never ?mind|forget it|(good ?)?bye( bye)?|(i'm|we're|all) (done|good|set)"
    r"|go (back )?to sleep|stop listening|c'est tout|das (war's|wars|ist alles)|eso es todo"
)
_AROUND_CLOSING = word_set(
    "thanks thank you cheers very much a lot ok okay no great perfect alright right for now please oh "
    "merci danke gracias"
)
_ACKNOWLEDGES = word_set(
    "ok okay alright all right yes yeah thanks thank you got it i know heard turn switch off shut that the "
    "my kill can could would will end "
    "timer alarm reminder stop dismiss enough please quiet cancel silence be ringing merci danke gracias"
)
_TO_SOMEBODY = re.compile(r"^(\w+), (?:can|could|would|will|do|did|are|have) you\b|, ([A-Z][a-z]+)[.?!]*$")
_NO_NAMES = OPENERS | word_set("thanks great cool wait good nice perfect fine sure")
_DEAR = word_set("honey darling dear love mum mom dad mate guys kids sweetie babe everyone")


def opens_a_request(words: list[str]) -> bool:
    """Whether it starts as questions and commands do."""
    words = list(dropwhile(OPENERS.__contains__, words))
    if not words:
        return False
    return words[0] in QUESTION_WORDS | AUXILIARIES | COMMANDS or bool(_WISHES.match(" ".join(words)))


def is_worded_as_request(text: str) -> bool:
    words = words_of(text)
    return len(words) <= LONGEST_REQUEST_WORDS and (opens_a_request(words) or text.rstrip().endswith("?"))


def is_closing(text: str, reply_asks: bool) -> bool:
    """ "Thanks, that's all." A bare "no, thanks" is one too, unless it answers a question."""
    words = words_of(text)
    if not reply_asks and words[:1] == ["no"] and words[1:] in (["thanks"], ["thank", "you"]):
        return True
    rest, count = _CLOSING.subn("", " ".join(words))
    return bool(count) and _AROUND_CLOSING.issuperset(rest.split())


def may_become_closing(text: str) -> bool:
    """ "Thanks," so far."""
    return (_AROUND_CLOSING | word_set("that's that is will be that'll never")).issuperset(words_of(text))


def acknowledges_ringing(text: str) -> bool:
    words = words_of(text)
    return _ACKNOWLEDGES.issuperset(words) and not word_set(
        "you it i that the all be my can could would will"
    ).issuperset(words)


def calls_somebody_else(text: str) -> bool:
    """ "Tom, can you…" or "…, Tom?"."""
    words = words_of(text)
    found = _TO_SOMEBODY.search(text.strip())
    called = (found[1] or found[2]).casefold() if found else None
    # "What about Paris, France?"
    may_be_a_place = bool(found and found[2]) and "you" not in words and opens_a_request(words)
    is_set_off = re.search(r",\s*\w+\W*$", text) is not None
    is_dear = len(words) > 1 and (words[0] in _DEAR or (words[-1] in _DEAR and is_set_off))
    return is_dear or (called is not None and called not in _NO_NAMES and not may_be_a_place)
