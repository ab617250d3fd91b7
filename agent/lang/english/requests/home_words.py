"""Reads what is to be done to a device, and what it is called."""

import re
from typing import NamedTuple

from agent.lang.likeness import name_terms
from agent.lang.requests.home import Wanted
from agent.lang.words import word_set

_BLINDS = ("cover/blind", "cover/shade", "cover/shutter", "cover/curtain", "cover/awning", "cover/")
_KINDS = {
    "light lighting lamp bulb brightness illumination hue luminosity": ("light",),
    "socket plug outlet wemo": ("switch",),
    "fan": ("fan",),
    "blind shade shutter curtain drape awning": _BLINDS,
    "window": ("cover/window", "binary_sensor/window"),
    "door": ("lock", "cover/door", "cover/garage", "binary_sensor/door", "binary_sensor/garage_door"),
    "garage": ("cover/garage", "binary_sensor/garage_door"),
    "gate": ("cover/gate",),
    "heating heat thermostat ac aircon conditioning conditioner radiator temperature": (
        "climate",
        "sensor/temperature",
    ),
    "humidity humid": ("sensor/humidity",),
    "tv television telly": ("media_player/tv", "media_player/"),
    "vacuum vacuuming hoover hoovering roomba cleaner robot robovac robo vac irobot clean cleaning sweep": (
        "vacuum",
    ),
    "scene": ("scene",),
    "script": ("script",),
    "alarm security": ("alarm_control_panel",),
}
KIND_OF = {term: kinds for nouns, kinds in _KINDS.items() for term in name_terms(nouns)}
_IMPLIED = {
    **dict.fromkeys(("colour", "warmth"), ("light",)),
    **dict.fromkeys(("temperature", "warmer"), ("climate",)),
    **dict.fromkeys(("lock", "unlock"), ("lock",)),
    **dict.fromkeys(("arm", "disarm"), ("alarm_control_panel",)),
    "dock": ("vacuum",),
}
_COLOURS = (
    "red|orange|yellow|green|blue|purple|violet|pink|white|cyan|magenta|turquoise|teal|gold"
    "|indigo|lavender|lime|brown"
)
_WARMTH = {
    "warm": 2700,
    "soft": 2700,
    "candle": 2000,
    "cool": 5000,
    "cold": 5000,
    "daylight": 6500,
    "neutral": 4000,
}
_WARMS = re.compile(
    rf"\b({'|'.join(_WARMTH)})(?:er)? (?:white|light|tone|colou?r)|\b(daylight|candle|(?<=more )warm)"
)
# The first that fits counts.
_ACTIONS = [
    (action, value, re.compile(rf"\b(?:{words})\b"))
    for action, value, words in (
        ("unlock", None, "unlock"),
        ("lock", None, "lock"),
        ("disarm", None, "disarm"),
        ("arm", None, "arm"),
        ("dock", None, "dock|(?:back|return) (?:to )?(?:its |the )?(?:home|base|charg\\w+)|send .* home"),
        ("brighter", -25, r"too (?:much )?(?:bright|light)|less (?:bright|light)\w*"),
        ("brighter", 25, r"too (?:dim|dark|low)|more (?:bright|light)\w*|less dim"),
        ("warmer", 1, "too cold|warmer"),
        ("warmer", -1, "too (?:hot|warm)|cooler|colder"),
        ("off", None, r"off|(?:lights?|put|turn|blow)(?: \w+){0,3} out|kill|cut|douse|extinguish"
                      r"|deactivate|disable"
                      r"|(?:shut|power) ?down|no (?:more )?lights?|darkness|make it dark|disconnect"),
        ("close", None, "close|shut|draw"),
        ("open", None, "open"),
        ("pause", None, "pause"),
        ("resume", None, "resume|unpause|continue"),
        ("next", None, "next|skip"),
        ("stop", None, "stop|halt"),
        ("brighter", -25, r"dim\w*|darken|darker|lower(?:ed)?|down|decrease|reduce|soften|minimi[sz]e"
                          r"|softer|less|low|fade"),
        ("brighter", 25, r"bright(?:en|er)\w*|lighten|raise|increase|higher|boost"
                         r"|(?<!start )(?<!fire )(?<!power )(?<!clean )(?<!light )(?<!boot )up|bright"),
        ("on", None, r"on(?! (?:the|my) \w+$)|(?<=turn )on|(?<=switch )on|(?<=put )on|start|activate"
                     r"|enable|run|begin|illuminate"
                     r"|(?:fire|power|light|boot) up|let there be|clean|vacuum|hoover|sweep"),
    )
]  # fmt: skip
_IS_QUESTION = re.compile(
    r"(?:(?:tell (?:me|us)|check|see|(?:do you|let me|want to) know|explain|find out|(?:i )?wonder\w*"
    r"|any idea) (?:if|whether|what|which|how|why|who|when|where)|is(?! it (?:possible|ok|okay))"
    r"|are|was|were|what|which|who|where|does|did|has|why(?! not| do not (?:you|we))"
    r"|(?:since )?when (?:did|was|were|do|does|is|are|will|has|have)"
    r"|how (?:many|much|long|often|come|warm|hot|cold|humid|bright|is)"
    r"|have (?:i|we|.* been))\b"
)
_STATES = re.compile(r"\b(on|off|open|closed|shut|locked|unlocked)\b")
UNWANTED = re.compile(
    r"\bdo not (?:need|want)(?: the| any| this| these)? (?:light|lamp|fan)s?(?: any ?more| now)?$"
)
LATER = re.compile(
    r"\b(?:if(?! you| possible)|unless|until|when(?! you)|after|before|later|except|but not|apart from)\b"
)
_EVERYWHERE = re.compile(
    r"\b(all|every|everywhere|everything|house|home|apartment|flat|any|which|how many)\b"
)
FILLER = frozenset(
    name_terms(
        "a an the my our your this that these those it them they i me we us you is are be to of in on at "
        "for and with by "
        "please can could would will like want need now here room all every everywhere everything house "
        "home apartment "
        "flat any some turn turned switch switched set put make made change adjust get go give bring "
        "keep have do back "
        "little bit more much slightly percent degree level colour color setting mode smart just too "
        "very way full max "
        "maximum half halfway low high medium minimum power again let still currently left leave what "
        "which how many if "
        "whether tell check see did has was there anyone not so whole entire intensity floor air "
        "system volume speed"
    )
)


# Before a noun, they do not make it a name that the house would have to know.
ANY_ONE = frozenset(
    name_terms("main overhead current nearest coloured colored toned tinted mood ambient 1 use from up down")
)


class Doing(NamedTuple):
    action: str
    value: float | str | None = None
    words: frozenset[str] = frozenset()  # the terms that said so


def doing_in(text: str) -> Doing | None:
    """`text` is lower-case words with numbers in digits, and without the names of devices."""
    if _IS_QUESTION.match(text):
        state = _STATES.findall(text)[-1:]
        words = frozenset(name_terms("warm hot cold bright running on off open closed shut locked unlocked"))
        return Doing("state", "".join(state).replace("shut", "closed") or None, words)
    if unwanted := UNWANTED.search(text):
        return Doing("off", words=_terms(unwanted[0]) - KIND_OF.keys())
    found = next(
        (
            Doing(action, value, _terms(cue[0]))
            for action, value, words in _ACTIONS
            if (cue := words.search(text))
        ),
        None,
    )
    used = found.words if found else frozenset[str]()
    if found and found.action in ("off", "lock", "unlock", "arm", "disarm"):
        return found
    if warmth := _WARMS.search(text):
        return Doing("warmth", _WARMTH[warmth[1] or warmth[2]], used | _terms(warmth[0]))
    if colours := re.findall(rf"\b(?:{_COLOURS})(?:ish)?\b", text):
        tone = re.findall(rf"\b(?:dark|light|pale|deep)(?= (?:{_COLOURS}))|\bshade(?= of)", text)
        return Doing(
            "colour", colours[-1].removesuffix("ish"), used | _terms(" ".join([*colours, *tone, "from"]))
        )
    level = re.search(
        r"\b(?:(by|to|at) )?(\d+(?:\.\d+)?)(?= %| percent| degree|$)|\b(by|to|at) (\d+(?:\.\d+)?)\b", text
    )
    if level and (level[1] or level[3] or re.search("%|percent|degree", text)):
        number, used = float(level[2] or level[4]), used | _terms(level[0])
        if "by" in (level[1], level[3]) and found and isinstance(found.value, int):
            return Doing(found.action, number if found.value > 0 else -number, used)
        return Doing("level", number, used)
    if word := re.search(
        r"\b(?:(full|max\w*|brightest|to high)|(half\w*|medium)|minimum|lowest|to low)\b", text
    ):
        return Doing("level", 100 if word[1] else 50 if word[2] else 20, used | _terms(word[0]))
    return found


def wanted_in(terms: tuple[str, ...], text: str, doing: Doing) -> Wanted:
    """`terms` are what is left of the sentence without the name of an area."""
    nouns = [
        term
        for term in terms
        if term in KIND_OF
        and not (doing.action != "state" and term in doing.words and len(KIND_OF.keys() & set(terms)) > 1)
    ]
    # "The fan light" is a light, and "the garage door" says more than "door".
    noun = "garage" if set(nouns) == {"garage", "door"} else next(reversed(nouns), "")
    kinds = KIND_OF.get(noun) or _IMPLIED.get(doing.action, ())
    # "Higher" alone may as well be about the volume.
    if not kinds and doing.action == "brighter" and re.search(r"\b(bright|dim|dark|lighten)", text):
        kinds = ("light",)
    if not kinds and doing.action == "state" and re.search(r"\b(warm|hot|cold)\b", text):
        kinds = KIND_OF[name_terms("temperature")[0]]
    words = [
        term
        for term in terms
        if term not in FILLER | doing.words
        and (term not in KIND_OF or (KIND_OF[term] != kinds and term != "door"))
    ]
    is_plural = any(word.endswith("s") and name_terms(word) == (noun,) for word in word_set(text))
    return Wanted(kinds, noun, tuple(words), is_plural, bool(_EVERYWHERE.search(text)))


def _terms(text: str) -> frozenset[str]:
    return frozenset(name_terms(text))
