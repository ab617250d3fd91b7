"""Reads what is to be played, and the words that control it."""

import re

from agent.lang.english.requests.cues import only_talks
from agent.lang.english.requests.home_words import KIND_OF
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import as_said, joined
from agent.lang.english.times.reader import when_in
from agent.lang.likeness import name_terms
from agent.lang.requests.media import MediaRequest
from roomtone.media import Kind

_IT = (
    r"(?: (?:the|this|my|that|current))*(?: (?:it|this|that|music|song|track|radio|station|podcast|episode"
    r"|playback|playing|playlist|album|audiobook|book|noise|sounds?|rain|waves))?"
)
_PIECE = "(?:song|track|episode|number|tune|one|1)"
# For each action, the whole of a plain command, and a cue in a looser one. The first that fits counts.
_CONTROLS = [
    (action, re.compile(whole), re.compile(rf"\b(?:{cue})\b"))
    for action, whole, cue in (
        ("what", r"what(?: is|'s) (?:this|that|playing|on)(?: song| playing| now)?"
                 r"|who is (?:this|that|singing)",
         r"^(?:what|who|whose|which|name|identify|tell me (?:the|what|who))\b.*\b(?:this|that|current\w*"
         r"|playing|singer|now)"),
        ("in_order", r"shuffle off", r"(?:off|stop|disable|no)\b.*\bshuffl\w+|shuffle off|in order"),
        ("no_repeat", r"repeat off", r"(?:off|stop|disable|no)\b.*\b(?:repeat|loop)\w*|repeat off"),
        ("pause", rf"(?:pause|hold){_IT}", r"(?<!end )pause"),
        ("resume", rf"(?:resume|unpause|continue|carry on|go on|keep){_IT}|play(?: it| the music)?",
         r"resume|unpause|continue|left off"),
        ("back", rf"(?:go )?back|previous(?: {_PIECE})?", rf"previous|(?:last|back(?: an?| 1)?) {_PIECE}"),
        ("next", rf"(?:next|skip){_IT}", rf"skip|next(?:\b.*\b{_PIECE}| on| in)|^(?:play )?(?:the )?next"
                                         rf"|{_PIECE} (?:next|forward|after|that follows)|(?:the|to) next$"
                                         rf"|(?:pass|past|forward)\b.*\b{_PIECE}"
                                         rf"|(?:change|another|different)\b.*\b{_PIECE}"),
        ("again", r"start (?:it )?(?:again|over)", r"replay|restart|beginning|(?:repeat|play) (?:the "
                                                   rf"|this |that |same |current )*(?:it|{_PIECE}) again"
                                                   rf"|repeat (?:the |this |that |same |current )*{_PIECE}"),
        ("repeat", r"repeat on", r"repeat|loop"),
        ("shuffle", rf"shuffle{_IT}", r"(?:on|enable|to) shuffle|shuffle (?:on|this|mode|it)"),
        ("stop", rf"(?:stop|turn off|switch off){_IT}|(?:turn|switch){_IT} off", r"stop|off|enough|kill"),
        ("softer", r"quieter|softer", r"down|quieter|softer|lower|too loud"),
        ("louder", r"louder", r"(?:turn|crank|volume|music)\b.*\bup|louder|too quiet"),
    )
]  # fmt: skip
_PLAY = re.compile(
    r"(?i)\b(?:play(?:ing)?|put on|turn on|switch on|listen to|hear|shuffle|start(?: playing)?"
    r"|(?<!this )(?<!that )(?<!the )tune(?: in)?(?: ?to)?"
    r"|open|load|queue up|put(?=.* on$))\b(?: for)?(?: me| us)?(?: to)?"
)
_LENGTH = re.compile(r"(?i),? (?:for|in|after) (?:\S+ ){1,5}?(?:seconds?|minutes?|hours?)\b.*")
_SOUNDS = {
    "white noise": "white noise|static",
    "pink noise": "pink noise",
    "brown noise": "brown noise|sleep(?:ing)? (?:sounds?|noise)|(?:sounds?|noise|something) to sleep to",
    "rain": "rain(?:fall)? (?:sounds?|noises?)|sounds? of (?:the )?rain|^(?:play|put on) (?:some )?rain$",
    "waves": "(?:ocean|sea|waves?) (?:sounds?|noises?|waves)|sounds? of (?:the )?(?:ocean|sea|waves)",
    "fan": "fan (?:sounds?|noises?)",
}
_KINDS: tuple[tuple[Kind, str], ...] = (
    ("podcast", r"podcasts?|episodes?"),
    ("radio", r"radio|station|channel|fm"),
    ("playlist", r"play ?lists?"),
    ("album", r"album|record"),
    ("artist", r"(?:music|songs|something|anything|tracks) (?:by|from)|artist|band"),
    ("song", r"song|track"),
)
_AROUND_A_NAME = re.compile(
    r"(?i)^(?:(?:some|any|a|an|the|my|our|me|only|all|latest|newest|last|next|bit of|of|by|from|on"
    r"|called|named|something"
    r"|anything|music|songs?|tracks?|tunes|album|record|artist|band|play ?list|podcast|episode|station"
    r"|channel|radio$)\b\W*)+"
    r"|(?:\W+(?:music|songs?|tracks?|tunes|album|play ?list|podcast|episode|station|channel"
    r"|on the radio|genre|on"
    r"|on shuffle|shuffled|for me|again|next|now))+$"
)
_NEWS = re.compile(r"(?i)(?:the |some |today's |latest |morning |evening )*(?:news|headlines|news bulletin)")
_NOT_MEDIA = re.compile(
    r"(?i)\b(?:games?|chess|trivia|with me|how to play|do you play|play (?:along|pretend|nice|fair|dead"
    r"|the (?:role|part)|devil's advocate|an? (?:quiz|trick|prank|round))|tic.tac.toe|(?:20"
    r"|twenty) questions|i spy|hangman|rock,? paper)\b"
)
_OWN_WORDS = re.compile(r"(?i)\b(?:stor(?:y|ies)|tales?|poems?|jokes?)\b|^\W*(?:sing|recite|tell (?!me))")
_RECORDED = re.compile(r"(?i)\b(?:play\w*|listen|podcast|radio|(?:audio ?)?book|album|artist|title|put on)\b")
_NAMES_MEDIA = re.compile(r"(?i)\b(?:song|track|album|play ?list|podcast|audio ?book)\b")
_OF_WHAT_PLAYS = re.compile(
    r"\b(?:(?:this|that|current|the|nice|cool) (?:song|track|tune|music)|playing|listening|hearing"
    r"|(?:song|track) (?:is )?(?:this|that))\b"
)
_ASKS_ITS_NAME = re.compile(r"\b(?:what|which|who|name|title|called|artist|singer|know|show|identify)\b")
_ASKS_MORE = re.compile(r"\b(?:when|where|why|how|lyrics|mean\w*|about|year|most|usually|play ?list)\b")
_KEEPS = re.compile(
    r"\b(?:like|love|hate|favou?rites?|save|add\w*|rate|stars?|thumbs|remember)\b"
    r"|\b(?:on|in|to|into|of) (?:\S+ ){0,4}(?:play ?list|mix)\b"
)
_WAKES_WITH = re.compile(
    r"(?i)^(.*\b(?:wake|alarm)\b.*?) (?:with|to(?! \d)|playing) (?:the )?((?:(?! (?:at|in|on|every"
    r"|tomorrow)\b).)+?)"
    r"( (?:at|in|on|every|tomorrow)\b.*)?\W*$"
)


def plain_control(said: str) -> MediaRequest | None:
    """While something plays, these can mean nothing else."""
    text = joined(core_of(said))
    if re.search(r"\bsleep timer\b", text) or re.fullmatch(
        rf"(?:stop|turn off|(?:turn|switch){_IT} off){_IT} (?:in|after) .+", text
    ):
        is_cancelled = re.search(r"\b(?:cancel|remove|no)\b", text)
        return MediaRequest("sleep", value=0 if is_cancelled else when_in(said).seconds)
    return next((MediaRequest(action) for action, whole, _ in _CONTROLS if whole.fullmatch(text)), None)


def sound_request(said: str) -> MediaRequest | None:
    if only_talks(words := core_of(said)):
        return None
    text = _LENGTH.sub("", as_said(words, said)).lower()
    name = next((name for name, cue in _SOUNDS.items() if re.search(cue, text)), None)
    is_asked = _PLAY.search(text) or re.match(
        r"i (?:want|need|would like|'d like)|\w+ (?:noise|sounds?)$", text
    )
    return (
        MediaRequest("play", names=(name,), kind="sound", value=when_in(said).seconds)
        if name and is_asked
        else None
    )


def is_order_to_play(said: str) -> bool:
    """A title can be any words at all, and so may lead the encoder anywhere."""
    return bool(
        re.match(r"(?i)\W*(?:(?:please|can you|could you) )*(?:play|tune in ?to) \w", said)
    ) and not _is_a_game(said)


def is_for_the_model(said: str) -> bool:
    """ "Continue the story" needs no recording."""
    return bool(_OWN_WORDS.search(said)) and not _RECORDED.search(said)


def _is_a_game(said: str) -> bool:
    return bool(_NOT_MEDIA.search(said)) and not _NAMES_MEDIA.search(said)


def puts_on_no_device(said: str) -> bool:
    is_device = not KIND_OF.keys().isdisjoint(name_terms(said)) or re.search(
        r"(?i)\b(kettle|oven|machine|washer)", said
    )
    return joined(core_of(said)).startswith("put on ") and not is_device


def media_request(said: str, intent: str) -> MediaRequest | None:
    """Once the encoder has taken it for one."""
    words = core_of(said)
    text, spoken = joined(words), as_said(words, said)
    if _is_a_game(text) or is_for_the_model(text):
        return None
    wish = _to_play(spoken, said) if (verb := _PLAY.search(spoken)) or intent == "media.play" else None
    cued = next((action for action, _, cue in _CONTROLS if cue.search(text)), None)
    # "Play Don't Stop Me Now" holds a cue too.
    is_named = (
        wish
        and wish.names
        and verb
        and not re.search(rf"(?i)\b(?:{_PIECE}|it|this|off|repeat)\b", wish.names[-1])
    )
    if cued and not (is_named and intent == "media.play"):
        return MediaRequest(cued)
    if intent != "media.play" and _asks_what_plays(text):
        return MediaRequest("what")
    if intent == "media.control" and not is_named:
        if re.match(r"(?:\w+ )?shuffle", text):
            return MediaRequest("shuffle")
        return MediaRequest("like") if _KEEPS.search(text) else None
    return wish if intent != "media.query" and not only_talks(words) else None


def _asks_what_plays(text: str) -> bool:
    return bool(_OF_WHAT_PLAYS.search(text) and _ASKS_ITS_NAME.search(text)) and not _ASKS_MORE.search(text)


def _to_play(spoken: str, said: str) -> MediaRequest:
    verb, length = _PLAY.search(spoken), when_in(said).seconds if _LENGTH.search(spoken) else None
    whole = (spoken[verb.end() :] or spoken[: verb.start()] if verb else spoken).strip(' ,."“”')
    whole = _LENGTH.sub("", f" {whole}").strip() if length else whole
    kind = next((kind for kind, cue in _KINDS if re.search(rf"(?i)\b(?:{cue})\b", whole)), None)
    bare = _AROUND_A_NAME.sub("", whole).strip(' ,"“”')
    if _NEWS.fullmatch(whole):
        kind, bare = "news", ""
    if re.match(r"(?i)tune", verb[0] if verb else ""):
        kind = "radio"
    names = tuple(name[:200] for name in dict.fromkeys((whole, bare))) if bare else ()
    return MediaRequest("play", names=names, kind=kind, shuffle="shuffl" in spoken.lower(), value=length)


def waking_station(said: str) -> tuple[str, str] | None:
    """ "Wake me at seven with Radio 4": the alarm's own words, and the station's name."""
    found = _WAKES_WITH.match(said)
    return (f"{found[1]}{found[3] or ''}", found[2]) if found else None
