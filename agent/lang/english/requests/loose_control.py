"""Reads a request about the voice that no template fits, once the encoder has taken it for one."""

import re

from agent.lang.english.requests.cues import only_talks
from agent.lang.english.requests.sentences import bare
from agent.lang.english.requests.vocabulary import read
from agent.lang.english.requests.words import joined
from agent.lang.english.stance import COMPLAINT
from agent.lang.requests.control import ControlRequest
from agent.lang.when import Clock

# The first that fits counts.
_CUES = {
    "control.volume": (
        (
            "normal_volume",
            r"\bunmute|\b(sound|volume|audio) back on"
            r"|\b(out of|stop|off|exit|disable|end|quit|leave|not|no more)\b.*\bwhisper"
            r"|whisper\w* (\w+ )?off|\b(normal|regular|default|usual)\b",
        ),
        (
            "stop",
            r"\b(mute\w*|silen\w+|shut up|(be|keep|stay) quiet|not (speak(?! \w+er)|talk|answer|respond"
            r"|want (any )?sound)|stop (speak\w*|talk\w*|making (sounds?|noise)|the (audio|sound|noise))"
            r"|pause yourself|(no( more)?|(kill|cut)( off)?( the)?) (sound|noise|speaking|talking))\b"
            r"|\b(volume|sound|speaker|audio)\b.*\boff\b|\boff\b.*\b(volume|sound|speaker|audio)\b",
        ),
        (
            "softer",
            r"\btoo (loud|high)|\b(too|so) much noise|\b(whisper\w*|down|lower\w*|limit|lowest|minimum"
            r"|low(?<!too low)|decrease\w*|reduce\w*|quiet"
            r"|quieter|softer|less|quietly|softly|inside voice)\b",
        ),
        (
            "louder",
            r"\b(up|rise|raise\w*|increase\w*|louder|loudest|higher|highest|high|boost|crank|greater|more|loud|loudly|max\w*|full"
            r"|not hear|too (low|quiet|soft))\b",
        ),
    ),
    "control.speed": (
        ("normal_speed", r"\b(normal|regular|default|usual|original)\b"),
        ("faster", r"\b(too|so|less|not) slow"),
        ("slower", r"\b(too|so|less|not) (fast|quick)|\b(slow\w*|decrease|reduce|lower|down)\b"),
        ("faster", r"\b(fast\w*|speedier|quick\w*|up|increase|rapid\w*)\b"),
    ),
    "control.stop": (
        (
            "stop",
            r"\b(stop|cancel|abort|enough|quiet|halt|never mind|forget|disregard|end|that (is|would be"
            r"|will be) all|ignore|scratch|shut|hush|terminate|quit|cease|nix|silence|not (talk|speak))\b",
        ),
    ),
    "control.repeat": (
        (
            "repeat",
            r"\b(repeat\w*|replay|retry|(?<!thanks )(?<!you )again(?! and| it)|more time|once more"
            r"|did you say|you said"
            r"|not (quite )?(hear|catch|get|understand)|missed|what was that|pardon)\b",
        ),
    ),
}
_VOICE = re.compile(
    r"\b(volume|speakers?|sounds?|noise|voice|tone|audio|level|whisper\w*|speak\w*|talk\w*|you|your\w*|it"
    r"|\w*mute\w*|quiet\w*|loud\w*|soft\w*|silen\w+|speech|speed|say|respond|answer)\b"
)
# "Make the doorbell louder", "do actions speak louder?"
_OF_ANOTHER = re.compile(
    r"\b(the|my) (?!volume|speaker|sound|voice|audio|level|whisper|music|next|way|\w*mute|max|min|noise"
    r"|0|tone|speak|answer|setting|number|current|end\b|(?:loud|low|high|quiet|soft)est"
    r"|\w+ (?:is|are) (?:sleeping|asleep))\w|^do (?!not)"
)
_LEVEL = re.compile(
    r"\b(?:to|at|on|level|volume|volume of|number) (?:(\d+)( %| percent)?|(half))(?! 0)\b"
    r"|\b(\d+)( %| percent)"
)
_BY_SO_MUCH = re.compile(
    r" by |^(?!.*\b(?:to|at|level)\b).*\b(?:up|down|raise|lower|increase|decrease|reduce)\b"
    r".* \d+ (?:%|percent)"
)
_NOT_MEANT = re.compile(
    r"\bno need to (?:turn|make|raise|lower|increase|repeat|speak (?:up|\w+er))\b"
    r"|\bdo not (?:speak|talk) \w+er\b|\b(?:i|we|he|she|they) (?:can|could|will) not stop\b"
)
_AT_A_TIME = re.compile(r"\b(at|after|from) 0clock")
_ON_THE_CLOCK = re.compile(r"(?i)(?<![a-z])[ap]\.? ?m\b|clock|:|noon|midnight")
_ALL_THE_WAY = re.compile(r"\b(whisper\w*|max\w*|full|minimum|lowest|highest|all the way)\b")


def control_request(said: str, intent: str) -> ControlRequest | None:
    words = read(said)
    if only_talks(bare(words)):
        return None
    if _NOT_MEANT.search(joined(words)) or COMPLAINT.search(joined(words)):
        return None
    if _AT_A_TIME.search(joined(words)) and _ON_THE_CLOCK.search(said):
        return None  # "At 10 pm" is neither a level nor now.
    # "To four" has been taken for a time of day.
    text = " ".join(str(word.value.hour) if isinstance(word.value, Clock) else word.text for word in words)
    if intent in ("control.volume", "control.speed") and not _VOICE.search(text):
        return None
    if intent == "control.volume" and _OF_ANOTHER.search(text):
        return None
    if intent == "control.volume" and (level := _LEVEL.search(text)) and not _BY_SO_MUCH.search(text):
        number = 5 if level[3] else int(level[1] or level[4])
        is_percent = level[2] or level[5] or number > 11
        return ControlRequest("set_volume", level=min(number / 10 if is_percent else number, 10))
    action = next((action for action, cue in _CUES.get(intent, ()) if re.search(cue, text)), None)
    if (
        action is None
        and intent == "control.volume"
        and re.search(r"\b(change|adjust|set)\b.*\bvolume", text)
    ):
        action = "set_volume"
    return ControlRequest(action, all=bool(_ALL_THE_WAY.search(text))) if action else None
