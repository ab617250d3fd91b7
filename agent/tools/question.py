"""Puts a call into the words that a person would ask with: "That would delete the file note.txt. Shall I?"

It is made from the call itself, so that the model cannot describe one thing and do another.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from agent.lang.question_words import ALSO_NOUNS, NOUNS, PIECES, ROLES, VERBS, WARNINGS
from agent.lang.tool_phrases import phrases_in
from agent.tools.home_assistant import switching
from agent.tools.question_values import is_opaque, series, spoken_name, spoken_value
from agent.tools.tool import Tool

# The page shows every argument whole. Read aloud, more than this loses the listener.
_SPOKEN_ARGUMENTS = 6
_DESCRIPTION_WORDS = 8
# Arguments that say what is acted on, best first.
_TARGETS = (
    "name",
    "path",
    "paths",
    "file path",
    "filename",
    "source",
    "title",
    "summary",
    "item",
    "entity id",
)
# Tools that do many things are told which by an argument.
_VERB_ARGUMENTS = ("action", "operation", "service", "command")
_EMPTY_VERBS = {"manage", "control", "handle", "call", "service"}
_FILLERS = {"hass", "intent", "ha", "mcp", "api", "tool", "batch", "bulk"}
_NEGATIONS = {"not", "no", "dont", "never", "un", "prevent", "skip", "and", "or"}
_TAKE_NO_ARTICLE = {
    "a",
    "an",
    "the",
    "all",
    "my",
    "to",
    "from",
    "in",
    "on",
    "off",
    "up",
    "as",
    "for",
    "and",
    "or",
}
_MAKING = {"create", "send", "add", "draft", "post", "book", "schedule"}
_LEVELS = {"value", "level", "temperature", "position", "volume level", "state", "mode", "degrees", "percent"}
_TEXTS = {"subject", "body", "text", "message", "content", "description", "query", "command"}


@dataclass(frozen=True)
class _Action:
    verb: str  # one of VERBS
    noun: str = ""
    maker: str = ""  # "gmail", of gmail_send_email


def question_for(tool: Tool, arguments: Mapping[str, object], language: str) -> str:
    left = _that_matter(arguments, tool)
    if (
        left.keys() & {"item", "name", "list"} == {"item", "name"}
        and "list" in spoken_name(tool.name).split()
    ):
        left["list"] = left.pop("name")
    action, warning = _action_of(tool, left), ""
    if not action:
        verb = PIECES.said("use", language)
        thing = PIECES.said("tool", language).format(
            spoken_value(tool.title or spoken_name(tool.name), language)
        )
    else:
        if "hass" in spoken_name(tool.name).split() and (switch := switching(action.verb, arguments)):
            left = {key: value for key, value in left.items() if key not in ("domain", "device class")}
            action, warning = replace(action, verb=switch.verb), switch.warning
            thing = _target(action, left, language) or _all_of(switch.kinds, language)
        else:
            warning = _warning_in(tool.description, action.verb)
            thing = _target(action, left, language) or _noun(action, language, is_named=False)
        verb = VERBS.said(action.verb, language)
    rest = " ".join(filter(None, [thing, _details(action, left, language)]))
    what = PIECES.said("action", language).format(verb=verb, rest=rest).strip()
    warning = f" {WARNINGS.said(warning, language)}" if warning else ""
    return phrases_in(language).question.format(what=what, warning=warning)


def _that_matter(arguments: Mapping[str, object], tool: Tool) -> dict[str, object]:
    """By their spoken names, without those that only spell out that an option is not used."""
    properties, left = tool.parameters.get("properties"), dict[str, object]()
    for key, value in arguments.items():
        schema = properties.get(key) if isinstance(properties, dict) else None
        is_default = isinstance(schema, dict) and "default" in schema and schema["default"] == value
        name = spoken_name(key)
        if (
            value is None
            or value == []
            or (is_default and not value)
            or (name, value) == ("calendar id", "primary")
        ):
            continue
        while name in left:  # "path" and "Path" must both be heard.
            name += " "
        left[name] = value
    return left


def _action_of(tool: Tool, left: dict[str, object]) -> _Action | None:
    """Takes from `left` an argument that names the action."""
    name = spoken_name(tool.name.rpartition("__")[2]).rpartition("hass ")[2]
    words = [word for word in name.split() if word not in _FILLERS]
    named = _action_in(words)
    if not named or named.verb in _EMPTY_VERBS:
        for key in _VERB_ARGUMENTS:
            if (verb := spoken_name(str(left.get(key)))) in VERBS:
                del left[key]
                return _Action(verb, " ".join(word for word in words if word not in _EMPTY_VERBS))
        if "service" in words:
            return None
    return named or _action_in(spoken_name(tool.title).split()) or _described(tool.description)


def _action_in(words: Sequence[str]) -> _Action | None:
    """delete_file, file_delete or drive_delete_file."""
    verbs = [
        (at, verb)
        for at in range(len(words))
        if (verb := next((v for n in (2, 1) if (v := " ".join(words[at : at + n])) in VERBS), None))
    ]
    if not verbs:
        return None
    at, verb = next(((at, verb) for at, verb in verbs if verb not in ALSO_NOUNS), verbs[0])
    before, after = words[:at], words[at + len(verb.split()) :]
    if _NEGATIONS & set(before) or (before and verb in ALSO_NOUNS and not after):
        return None
    is_one_noun = " ".join(before) in NOUNS or " ".join([*before, *after]) in NOUNS
    if after and before and not is_one_noun and before[-1] not in VERBS and after[0] not in _TAKE_NO_ARTICLE:
        return _Action(verb, " ".join(after), " ".join(before))
    return _Action(verb, " ".join([*before, *after]))


def _described(description: str) -> _Action | None:
    """From a first sentence such as "Waters the lawn."."""
    first, *rest = spoken_name(re.split(r"[.!]\s", description)[0]).split() or [""]
    for verb in (first, first.removesuffix("s"), first.removesuffix("es")):
        if verb in VERBS or " ".join([verb, *rest[:1]]) in VERBS:
            phrasal = " ".join([verb, *rest[:1]])
            verb, rest = (phrasal, rest[1:]) if phrasal in VERBS else (verb, rest)
            return (
                _Action(verb, " ".join(rest).removeprefix("the ")) if len(rest) < _DESCRIPTION_WORDS else None
            )
    return None


def _warning_in(description: str, verb: str) -> str:
    if verb in ("turn off", "toggle") and "unlock" in description.lower():
        return "unlocks"
    overwrites = verb in ("write", "save", "create", "copy") and "overwrit" in description.lower()
    return "overwrites" if overwrites else ""


def _target(action: _Action, left: dict[str, object], language: str) -> str:
    """The thing that is acted on, if an argument names it. That one is taken from `left`."""
    kind = action.noun.rpartition(" ")[2].removesuffix("s")
    own = [f"{kind}{suffix}" for suffix in ("", "s", " name", " id", " ids")] if action.verb != "set" else []
    ids = [] if action.verb in _MAKING else ["id", "ids", "message id", "message ids"]
    for key in (*_TARGETS, *own, *ids):
        value = left.get(key)
        is_new_id = action.verb in _MAKING and key.endswith(" id")
        # With an ID beside it, a title is the new one, and would pass for the name of what is changed.
        is_new_title = (
            key in ("name", "title", "summary") and action.verb not in _MAKING and _has_id(left, kind)
        )
        if not value or isinstance(value, bool | dict) or is_new_id or is_new_title:
            continue
        del left[key]
        if isinstance(value, str) and key.endswith("id") and is_opaque(value):
            name = PIECES.said("id", language).format(value[-4:])
        else:
            name = spoken_value(value, language, is_text=key in _TEXTS)
        noun = _noun(action, language, is_named=True)
        if action.verb == "set" and kind in (*_LEVELS, "volume"):
            return f"{noun} {PIECES.said('of', language)} {name}"
        return (
            name
            if kind and kind in name.lower().split() and " " not in action.noun
            else f"{noun} {name}".strip()
        )
    return ""


def _has_id(left: Mapping[str, object], kind: str) -> bool:
    return "id" in left or f"{kind} id" in left


def _noun(action: _Action, language: str, *, is_named: bool) -> str:
    noun = action.noun
    if not noun or noun.split()[0] in _TAKE_NO_ARTICLE:
        return noun
    if noun not in NOUNS and language in ("de", "es", "fr"):
        return noun
    said = NOUNS.said(noun, language) if noun in NOUNS else f"the {noun}"
    if action.verb in _MAKING and not is_named and not said.endswith("s"):
        return re.sub(r"^the (?=([aeio])?)", lambda found: "an " if found[1] else "a ", said)
    return said


def _all_of(kinds: Sequence[str], language: str) -> str:
    plurals = [(kind, f"{kind}es" if kind.endswith("ch") else f"{kind}s") for kind in map(spoken_name, kinds)]
    said = [
        _noun(_Action("", kind if kind == "cover" else plural), language, is_named=True)
        for kind, plural in plurals
    ]
    return series(said, language) or PIECES.said("everything", language)


def _details(action: _Action | None, left: Mapping[str, object], language: str) -> str:
    def is_level(key: str) -> bool:
        return bool(action and action.verb == "set" and (key in _LEVELS or key in action.noun.split()))

    keys = sorted(left, key=lambda key: (not is_level(key), key in _TEXTS, ROLES.place(key)))
    said, others = [], []
    for key in keys[:_SPOKEN_ARGUMENTS]:
        value = spoken_value(left[key], language, is_text=key in _TEXTS)
        if is_level(key):
            amount = PIECES.said(key, language).format(value) if key in ("degrees", "percent") else value
            said.append(PIECES.said("set to", language).format(amount))
        elif key in ROLES and not isinstance(left[key], bool):
            said.append(ROLES.said(key, language).format(value))
        elif key in ("degrees", "percent"):
            others.append(PIECES.said(key, language).format(value))
        else:
            others.append(f"{key.strip()} {value}")
    if others:
        said.append(PIECES.said("with", language).format(series(others, language)))
    if action and action.maker:
        said.append(PIECES.said("through", language).format(action.maker))
    if len(keys) > _SPOKEN_ARGUMENTS:
        said.append(PIECES.said("on screen", language))
    return ", ".join(said)
