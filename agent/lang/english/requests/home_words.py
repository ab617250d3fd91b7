"""Reads what is to be done to a device, and what it is called."""

import re
from collections.abc import Callable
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
    "vacuum vacuuming hoover hoovering roomba cleaner robot robovac robo vac irobot iroomba sweeper": (
        "vacuum",
    ),
    "clean cleaned cleaning cleanup sweep mop vacuumed": ("vacuum",),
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
    "|indigo|lavender|lime|brown|aqua|azure|beige|coral|crimson|fuchsia|ivory|maroon|navy|olive|salmon|silver"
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
_USUAL_NAMES = {
    **{f"{one.removesuffix('e')}ish".replace("redish", "reddish"): one for one in _COLOURS.split("|")},
    "golden": "gold",
    "lilac": "lavender",
    "mauve": "violet",
    "peach": "salmon",
    "scarlet": "red",
    "burgundy": "maroon",
    "emerald": "green",
    **dict.fromkeys(("power point", "power strip", "smart switch"), "socket"),
}
_OTHER_NAME = re.compile(rf"\b(?:{'|'.join(_USUAL_NAMES)})\b")
# These would be taken for the whole house, a condition or a question.
_ASIDE = re.compile(
    r"\b(?:(?:i am|we are) (?:back |at |leaving )?(?:home|the house)|(?:is there )?any chance(?: of)?"
    r"|all (?:right|done)|what about(?= \w+ing\b)|^it would be (?:nice|great|good|lovely) if)\b ?"
)
_SAME_ROOMS = [
    names.split("|")
    for names in (
        "living room|livingroom|lounge|sitting room|front room|drawing room",
        "bathroom|bath room|washroom|wash room|restroom|rest room|toilet|loo",
        "bedroom|bed room",
        "study|office",
        "hall|hallway|corridor",
        "dining room|diningroom",
        "basement|cellar",
        "attic|loft",
        "garden|backyard|yard",
    )
]
ANY_COLOUR = "any"
_MOODS = [
    (action, value, re.compile(rf"\b(?:{words})\b"))
    for action, value, words in (
        ("colour", ANY_COLOUR, "random\\w*|any(?= colo)|surprise|vibrant|colou?rful|fun"),
        ("colour", "pink", "romantic|rosy"),
        ("warmth", 2200, "amber|co[sz]y|relaxing|soothing|calm\\w*|mellow|warmer"),
        ("warmth", 5000, "cooler|colder|natural"),
    )
]
_ABOUT_COLOUR = re.compile(r"\b(?:colou?rs?|hues?|tones?|tints?|lights?|lighting|lamps?)\b")
_WARMS = re.compile(
    rf"\b({'|'.join(_WARMTH)})(?:er)? (?:white|light|tone|colou?r)|\b(daylight|candle|(?<=more )warm)"
)
# "It's very bright" asks for the opposite of "make it very bright".
_COMPLAINS = r"(?:too(?: much)?|getting|(?:is|are|seems?) (?:so|very|really|pretty|quite|a bit|a little))"
_LESS = r"not (?:be |want )?(?:quite )?(?:so|as|too)"
# The first that fits counts.
_ACTIONS = [
    (action, value, re.compile(rf"\b(?:{words})\b"))
    for action, value, words in (
        ("unlock", None, "unlock"),
        ("lock", None, "lock"),
        ("disarm", None, "disarm"),
        ("arm", None, "arm"),
        ("dock", None, "dock|(?:back|return) (?:to )?(?:its |the )?(?:home|base|charg\\w+)"
                       "|send(?: (?:the|my|our|it|robot|vacuum|hoover|cleaner|roomba|back))* home"),
        ("off", None, r"(?:turn|switch|shut)(?=(?: \w+){0,4} off\b)"),
        ("on", None, r"(?:turn|switch|put)(?= on\b|(?: \w+){1,3} on$)"),
        ("brighter", -25, rf"(?:{_COMPLAINS}|{_LESS}) (?:bright|harsh|strong|intense)"
                          rf"|too (?:much )?light|{_LESS} much light"
                          r"|(?:is|are) too (?:much|high)|less (?:bright|light)\w*|blinding|glar\w+"
                          r"|hurt\w* (?:my|our) eyes"),
        ("brighter", 25, rf"(?:{_COMPLAINS}|{_LESS}) (?:dim|dark|gloomy)|(?<!so )it is (?:dark|gloomy)"
                         r"|too (?:low|weak|faint)|more (?:bright|light)\w*|less (?:dim|dark)"
                         r"|(?:hard to|(?:can|could) (?:not|barely|hardly)) (?:see|read)"
                         r"|not (?:bright enough|enough light|enough$|well lit)|(?:poorly|badly) lit"
                         r"|^there (?:is|are) no lights?"
                         r"|(?:extra|additional|better|decent|proper|sufficient) light\w*"
                         r"|(?:^some|(?:give|need|want|shed)(?: me| us)?(?: some| a little)?) light$"),
        ("on", None, "kick off"),
        ("warmer", 1, "too cold|warmer"),
        ("warmer", -1, "too (?:hot|warm)|cooler|colder"),
        ("off", None, r"off|(?:lights?|put|turn|blow)(?: \w+){0,3} out|kill|douse|extinguish"
                      r"|cut(?!.* (?:half|by|down|back|\d))|(?:turn|switch)(?: the)?(?: lights?)? of"
                      r"|deactivate|disable|that is enough light"
                      r"|(?:shut|power) ?down|no (?:more )?lights?|darkness|disconnect"
                      rf"|make (?:it|the \w+) dark(?! (?:{_COLOURS}))"),
        ("close", None, "close|shut|draw"),
        ("open", None, "open"),
        ("pause", None, "pause"),
        ("resume", None, "resume|unpause|continue"),
        ("next", None, "next(?! to)|skip"),
        ("stop", None, "stop|halt"),
        ("brighter", -25, r"dim\w*|darken|darker|lower(?:ed)?|down(?! t?here)|decrease\w*|reduce\w*|soften"
                          r"|minimi[sz]e|softer|less|lessen|low|fade|dull|subdued?|gentler?|subtle"),
        ("brighter", 25, r"bright(?:en|er)\w*|lighten|raise\w*|increase\w*|higher|boost|intensify"
                         r"|(?<!start )(?<!fire )(?<!power )(?<!clean )(?<!light )(?<!boot )"
                         r"(?<!wake )(?<!pick )(?<!set )up(?! t?here)|bright"),
        ("on", None, r"on(?! (?:the|my) \w+$)|start|activate"
                     r"|enable|run|begin|illuminate|engage|launch|initiate|wake(?! (?:me|us))(?: up)?"
                     r"|(?:fire|power|light|boot) up|let there be|clean|vacuum|hoover|sweep|mop"),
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
    r"\b(?:do not|no longer) (?:need|want)(?: to use)?(?: the| any| this| these| my)?(?: smart)?"
    r" (?:light|lamp|fan|socket|plug|outlet)s?(?: on)?(?: in (?:the )?\w+(?: room)?)?"
    r"(?: any ?more| any longer| now)?$"
)
LATER = re.compile(
    r"\b(?:if(?! you| possible)|unless|until|when(?! you)|after|before|later|except|but not|apart from)\b"
)
_EVERYWHERE = re.compile(
    r"\b(all|every|everywhere|everything|house|home|apartment|flat|any|which|how many)\b"
    r"(?! the way| colou?r)(?!.* (?:in here|(?:in|of) (?:the |this |my )?room)\b)"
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


# Before a noun, any other word may say which one is meant, and the house has to know it.
ANY_ONE = frozenset(
    name_terms(
        # How many, or which of those at hand
        "1 both each several various extra additional further enough sufficient adequate "
        "excess excessive unnecessary less fewer minimal main overhead current present existing nearest "
        "available connected usual normal regular ordinary standard default general overall total actual "
        "same different new own indoor inside interior internal household "
        # What they are made of, or how they work
        "electric electrical electronic artificial led tube fluorescent halogen intelligent automatic "
        "automated digital wireless wifi bluetooth philips robotic coloured colored toned tinted "
        # What the speaker thinks of them
        "good better best nice nicer decent proper perfect suitable appropriate pleasant comfortable lovely "
        "pretty beautiful fancy favourite favorite cheerful happy annoying awful horrible ugly stupid silly "
        "useless damn damned darn bloody freaking mood ambient gentle subtle mild slight moderate faint weak "
        "dull gloomy harsh strong heavy intense pale deep pastel vivid lighter "
        # Verbs and particles
        "use adjust alter modify provide improve enhance prefer from up down out"
    )
)
# "In night mode" names no place.
MANNERS = frozenset(name_terms("mode colour color shade tone tint style setting brightness"))


class Doing(NamedTuple):
    action: str
    value: float | str | None = None
    words: frozenset[str] = frozenset()  # the terms that said so


def plainly(text: str, is_known: Callable[[str], bool]) -> str:
    """With things under their usual names. `is_known` says whether the house has such a name."""
    text = re.sub(r"\b(turn|switch)(on|off)\b", r"\1 \2", text)
    text = _ASIDE.sub("", text).strip()
    text = _OTHER_NAME.sub(lambda found: found[0] if is_known(found[0]) else _USUAL_NAMES[found[0]], text)
    for names in _SAME_ROOMS:
        said = [name for name in names if re.search(rf"\b{name}\b", text) and not is_known(name)]
        if said and len(own := list(filter(is_known, names))) == 1:
            text = re.sub(rf"\b{said[0]}\b", own[0], text)
    return text


def doing_in(text: str) -> Doing | None:
    """`text` is lower-case words with numbers in digits, and without the names of devices."""
    if _IS_QUESTION.match(text):
        state = _STATES.findall(text)[-1:]
        words = frozenset(name_terms("warm hot cold bright running on off open closed shut locked unlocked"))
        return Doing("state", "".join(state).replace("shut", "closed") or None, words)
    if text == "lights":
        return Doing("on")
    if unwanted := UNWANTED.search(text):
        return Doing("off", words=_terms(unwanted[0]) - KIND_OF.keys())
    cues = [(action, value, cue[0]) for action, value, words in _ACTIONS if (cue := words.search(text))]
    # A complaint and its remedy may both say it: "it's a bit dark, brighten the lamp".
    alike = " ".join(cue[2] for cue in cues if cue[:2] == cues[0][:2])
    found = Doing(*cues[0][:2], _terms(alike)) if cues else None
    used = found.words if found else frozenset[str]()
    if found and found.action in ("off", "lock", "unlock", "arm", "disarm"):
        return found
    if warmth := _WARMS.search(text):
        return Doing("warmth", _WARMTH[warmth[1] or warmth[2]], used | _terms(warmth[0]))
    if colours := re.findall(rf"\b(?:{_COLOURS})\b", text):
        tone = re.findall(rf"\b(?:dark|light|pale|deep)(?= (?:{_COLOURS}))|\bshade(?= of)", text)
        new = [one for one in colours if f"from {one}" not in text] or colours
        return Doing("colour", new[-1], used | _terms(" ".join([*colours, *tone, "from"])))
    for action, value, pattern in _MOODS if _ABOUT_COLOUR.search(text) else ():
        if mood := pattern.search(text):
            return Doing(action, value, used | _terms(f"{mood[0]} something tone tint"))
    level = re.search(
        r"\b(?:(by|to|at) )?(\d+(?:\.\d+)?)(?= %| percent| degree|$)|\b(by|to|at) (\d+(?:\.\d+)?)\b", text
    )
    if level and (level[1] or level[3] or re.search("%|percent|degree", text)):
        number, used = float(level[2] or level[4]), used | _terms(level[0])
        if "by" in (level[1], level[3]) and found and isinstance(found.value, int):
            return Doing(found.action, number if found.value > 0 else -number, used)
        is_of_ten = found and found.value == 25 and number <= 10 and not re.search("%|percent|degree", text)
        is_of_ten = is_of_ten and bool(re.search(r"\b(light|lamp|bright)", text))
        return Doing("level", 10 * number if is_of_ten else number, used)
    if word := re.search(
        r"\b(?:(full|max\w*|brightest|(?:to|on) high)|(half\w*|medium)|minimum|lowest|to low)\b", text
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
    is_dimming = doing.action == "brighter" and re.search(r"\b(bright|dim|dark|lighten)", text)
    if not kinds and (is_dimming or re.match(r"illuminate|make the \w+ dark$", text)):
        kinds = ("light",)
    if not kinds and doing.action == "state" and re.search(r"\b(warm|hot|cold)\b", text):
        kinds = KIND_OF[name_terms("temperature")[0]]
    filler = FILLER - {"left"} if re.search(r"\b(?:the|my) left\b", text) else FILLER
    words = [
        term
        for term in terms
        if term not in filler | doing.words
        and (term not in KIND_OF or (KIND_OF[term] != kinds and term != "door"))
    ]
    is_plural = any(word.endswith("s") and name_terms(word) == (noun,) for word in word_set(text))
    return Wanted(kinds, noun, tuple(words), is_plural, bool(_EVERYWHERE.search(text)))


def _terms(text: str) -> frozenset[str]:
    return frozenset(name_terms(text))
