"""Reads a request to tell, cancel, pause, resume or skip a timer, an alarm or a reminder."""

import re
from dataclasses import replace

from agent.lang.english.requests.cues import Cue, cue_in, is_only_mentioned, only_talks, trimmed, without
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, as_said, joined, phrase
from agent.lang.english.times.reader import merged, when_at
from agent.lang.english.times.series import series_in
from agent.lang.english.times.spans import with_pauses_marked
from agent.lang.requests.timers import KINDS, TimerRequest
from agent.lang.when import When
from agent.lang.words import word_set

_NOUN = phrase("timers?|alarms?|reminders?")
_VERB = phrase(
    r"(?P<resume_timer>resume|unpause|continue|carry on(?: with)?|(?:re)?enable|(?:turn|switch"
    r"|put)(?= .*back on))"
    r"|(?P<pause_timer>pause|freeze|suspend|hold(?! on))"
    r"|(?P<skip_timer>skip)"
    r"|(?P<cancel_timer>(?:cancell?|delet|remov|clear|stopp)ing|cancel|delete|remove|clear(?: out)?"
    # Not the names in "bin reminder at seven" and "drop off alarm at eight".
    r"|(?:bin|trash)(?= (?:the|my|our|that|this|those|these|it|them|all|both|every|0\w+)\b)"
    r"|drop(?! off)|end(?! of)|erase|scrap|ditch|kill|scratch|nix|axe|discard|lose|wipe|get rid of|stop"
    r"|abort|disable|dismiss|deactivate"
    r"|unset|terminate|quit|forget(?: about)?|never mind(?: about)?|no more|^no$|(?:no )?need for"
    r"|(?:do not|no longer|will not) (?:need|want|be needing)|(?:done|finished) with"
    r"|(?:turn|turning|switch|shut|take)(?= (?:.* )?(?:off|away|out)\b)|call(?= (?:.* )?off\b))"
)
_ASKS = re.compile(
    r"(?:(?:do|would) you (?:happen to )?know |i (?:want|need|would like) to know )?"
    r"(?:what|which|when|where|how (?!do|does an?|can|to)|is|are|has|(?:have|do|did) (?:i|we"
    r"|you)|any|got|will"
    r"|check|find|confirm|look|status"
    r"|tell|show|read|list|name|give me (?!an?\b)|display|review|let me|remind me|(?:can"
    r"|could) i (?:hear|see)|go|time)\b"
)
_CHANGES = re.compile(r"(?:change|move|reschedule|update|edit)\b")
_AFTERWARDS = phrase(
    r"(?:(?:you can )?(?:cancel|stop|delete|remove)(?: it| that)?|off|can go|is not needed)$"
)
_STATUS = phrase("(?:status|check|update|time (?:left|remaining)|how (?:long|much).*)$")
_SOUGHT = re.compile(
    r"(?:^is|\bif|^did i (?:put|add)|^do i have) (?!there|i |my |the (?:alarm|timer))(.+?) (?:is )?on my"
)
_TELLING = phrase(
    r"^(?:reading|showing|telling|listing|saying)|(?:read|shown|listed)(?: out| aloud| back)?(?: to me)?$"
)
_TO_REMEMBER = phrase(r"(?P<reminded>be reminded)|to (?:remember|keep in mind)|not (?:want to )?forget")
_NO_SUBJECT = word_set(
    "of about for later before earlier again some thing things something somethings what was were it they"
)
_EXCEPT = phrase("except(?: for)?|but(?: not| keep| leave)?|apart from|other than|besides")
_ONCE = phrase("(?:for |only )?(?:this (?:once|time)|(?<!at )once|1 time)")
_SWITCHES = phrase("turn|turning|switch|shut|disable|deactivate|dismiss|stop|stopping")
_PARTICLES = ("off", "away", "out", "back", "on")
_OPENS_NAME = phrase(r"(?:an?|another|^set|^create|^schedule)(?: \w+)?$|(?:my|the|our)$")
_UP_TO = ("before", "until", "till")
_CONDITIONS = (*_UP_TO, "after", "between", "if", "unless")
_NOT_TO_WAKE = phrase(
    r"^(?:(?:do not|(?:there is )?no need to|you do not (?:need|have) to) wake"
    r"|(?:stop|quit|forget about) waking) me(?: up)?"
)
_SILENCING = ("cancel_timer", "skip_timer", "pause_timer")
_PLACES = {"first": 0, "1st": 0, "earliest": 0, "next": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2}
_PLACES |= {"fourth": 3, "4th": 3, "last": -1, "latest": -1}
# "How long is a timer?" and "can you cancel alarms?" ask about them in general.
_IN_GENERAL = re.compile(
    r"(?i)\b(how|when|what time|what is|what's)\b.* an? (\w+ )?(timer|alarm|reminder)"
    r"|\bcan you \w+ (timer|alarm|reminder)s\?|\bwhat are (timer|alarm|reminder)s"
)


def running_timer(words: list[Word], said: str, *, likely: str = "") -> TimerRequest | None:
    """It accounts for every word, unless the encoder has found an action `likely`."""
    if waived := cue_in(words, _NOT_TO_WAKE):
        asked = TimerRequest("cancel_timer", kind="alarm", needs="timer")
        found, others = which_timer(asked, [], waived.after, said)
        is_timed = found.of_clock or found.when or not waived.after
        return found if is_timed and not (others or found.label or found.of_seconds) else None
    noun = cue_in(words, _NOUN)
    if not noun or _IN_GENERAL.search(said) or (noun.before and noun.before[-1].text in the("not_alarms")):
        return None
    action, before, after = _action_of(noun.before, noun.after)
    if (
        not action
        and likely
        and _CHANGES.match(joined(noun.before))
        and all(one.value is None for one in words)
    ):
        action, before = "change_timer", before[1:]
    action = action or (likely if likely == "check_timers" else "")
    if not action:
        return None
    if action != "check_timers" and cue_in(before + after, _TELLING):
        return None  # "I don't need the reminders read out."
    if action == "cancel_timer" and (cue_in(after, _ONCE) or joined(before[-1:]) == "next"):
        action, after = "skip_timer", without(after, _ONCE)
    asked = TimerRequest(action, is_switch=action == "cancel_timer" and bool(cue_in(noun.before, _SWITCHES)))
    found, others = which_timer(asked, before, after, said)
    if not likely and (others or (only_talks(words) and action == "check_timers")):
        return None
    if action != "check_timers":  # What was not understood must not widen it.
        unread = [word for word in others if not found.label or word.text in _CONDITIONS]
        found = replace(
            found, label=" ".join([found.label, *(as_said([word], said) for word in unread)]).strip()
        )
    elif sought := _SOUGHT.search(joined(words)):
        found = replace(found, label=sought[1])
    names = [word.text for word in words if _NOUN.fullmatch(word.text)]
    kinds = {KINDS[name.removesuffix("s")] for name in names}
    is_all = action != "check_timers" and (found.all or names[0].endswith("s"))
    return replace(found, kind=kinds.pop() if len(kinds) == 1 else None, all=is_all, is_plain=not others)


def reminders_meant(words: list[Word]) -> TimerRequest | None:
    """ "What did I ask to be reminded of?". What was to be remembered may be a memory instead."""
    cue = cue_in(words, _TO_REMEMBER)
    if not (
        cue
        and cue_in(words, phrase("what|list|tell|read|recall"))
        and all(word.text in _NO_SUBJECT for word in cue.after)
    ):
        return None
    return TimerRequest("check_timers", kind="reminder", needs=None if cue.name == "reminded" else "timer")


def referred_timer(words: list[Word], said: str) -> TimerRequest | None:
    """ "Pause it", "cancel the first one", "skip Friday's": a request only if there is such a timer."""
    verb = cue_in(words, _VERB)
    if not verb or verb.before or cue_in(words, _NOUN):
        return None
    found, others = which_timer(TimerRequest(verb.name, needs="timer"), verb.after, [], said)
    return None if others or found.label else found


def which_timer(
    found: TimerRequest, before: list[Word], after: list[Word], said: str
) -> tuple[TimerRequest, list[Word]]:
    """From the words on either side of "timer". With those that it could not account for."""
    if found.action in _SILENCING:
        if kept := cue_in(after, _EXCEPT):
            return _all_but(found, before, kept, said)
        after = with_pauses_marked(after, said)
    early, late = series_in(before), series_in(after)
    before, after = early.words, late.words
    label, after = _label_after(without(after, phrase("(?:that )?(?:i|we) (?:have )?(?:set|made|started)")))
    start = len(before)
    while start and not _is_filler(before[start - 1]):
        start -= 1
    name, around = before[start:], before[:start] + after
    when = When()
    others = [word for word in around if not _is_filler(word)]
    for place, word in enumerate(around):
        when = merged(when, when_at(around, place)) or when
        if word.value and place and around[place - 1].text in _UP_TO and found.action in _SILENCING:
            others.append(around[place - 1])  # Those before eight are not the one at eight.
    places = [_PLACES[word.text] for word in around if word.text in _PLACES]
    if len(name) > 3 or any(word.text in the("not_in_names") for word in name) or (name and label):
        name, others = [], others + name
    part, also = (when.day and when.day.part) or "", early.others + late.others
    return replace(
        found,
        label=as_said(name or label, said).replace('"', ""),
        all=any(word.text in the("every_one") | {"them"} for word in around) or bool(also),
        also=also,
        nth=next(iter(places), None),
        of_seconds=when.seconds,
        of_clock=when.clock and when.clock.during(part),
        day=when.day,
        repeat=when.repeat,
        span=when.span,
    ), others


def _all_but(
    found: TimerRequest, before: list[Word], kept: Cue, said: str
) -> tuple[TimerRequest, list[Word]]:
    words = kept.after
    if words[1:] and as_said(words[-1:], said).lower() in ("one", "ones"):
        words = words[:-1]
    noun = cue_in(words, _NOUN)
    sides = (
        (noun.before, noun.after)
        if noun
        else ([], words)
        if cue_in(words, phrase("|".join(_LEADS)))
        else (words, [])
    )
    but, unread = which_timer(TimerRequest(""), *sides, said)
    found, others = which_timer(found, before, kept.before, said)
    return replace(found, but=but), others + unread


def _action_of(before: list[Word], after: list[Word]) -> tuple[str, list[Word], list[Word]]:
    is_question = bool(_ASKS.match(joined(before)))
    # "Turn my alarm off". With any other word, "I need alarm for seven" would hold a "need for".
    particles = [word for word in after[:2] + after[2:][-2:] if word.text in _PARTICLES]
    if (verb := cue_in(before, _VERB) or cue_in(before + particles, _VERB)) and verb.words[0] in before:
        if is_question or is_only_mentioned(verb.before) or _is_a_name(verb):
            return "", before, after
        return verb.name, [word for word in before if word not in verb.words], after
    if is_question or (after and _STATUS.fullmatch(joined(after))):
        return "check_timers", before, after
    if (late := cue_in(after, _AFTERWARDS)) and not any(word.text in the("setting_verbs") for word in before):
        return (
            ("cancel_timer", before, late.before)
            if not cue_in(late.before, phrase("go|goes|went|going"))
            else ("", before, after)
        )
    return "", before, after


def _is_a_name(verb: Cue) -> bool:
    """The "bin" of "set a bin reminder"."""
    return bool(_OPENS_NAME.search(joined(verb.before))) and not verb.words[0].opens_clause


def _is_filler(word: Word) -> bool:
    return word.value is not None or word.text in _PLACES or word.text in the("about_timers")


def _label_after(after: list[Word]) -> tuple[list[Word], list[Word]]:
    """ "For the pasta", "to call Ben". With the rest."""
    unknown = [at for at, word in enumerate(after) if not _is_filler(word) and word.text not in _LEADS]
    leads = [at for at, word in enumerate(after[: unknown[0]] if unknown else []) if word.text in _LEADS]
    if not leads:
        return [], after
    label = trimmed(after[leads[-1] + 1 : unknown[-1] + 1], the("determiners"))
    return label, after[: leads[-1]] + after[unknown[-1] + 1 :]


_LEADS = ("for", "to", "about", "called", "named")
