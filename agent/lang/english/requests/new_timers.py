"""Reads a request for a new timer, alarm or reminder, wherever in it the times and the task stand."""

import re
from dataclasses import replace

from agent.lang.english.requests.cues import (
    Cue,
    cue_in,
    is_only_mentioned,
    only_reports,
    only_talks,
    trimmed,
    without,
)
from agent.lang.english.requests.free_text import Refused, plain_name, task, without_determiners
from agent.lang.english.requests.timer_names import is_filler, name_before, start_of_compound
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, as_said, joined, phrase
from agent.lang.english.times.choices import with_times_settled
from agent.lang.english.times.reader import cut_out, merged, when_at
from agent.lang.english.times.series import series_in
from agent.lang.english.times.spans import EXCEPT
from agent.lang.requests.timers import KINDS, Kind, TimerRequest
from agent.lang.when import PART_HOURS, Clock, Day, Repeat, When

_ME = "(?:me|us)"
_CUE = phrase(
    rf"(?P<remind>remind(?:ing)? {_ME}|remind(?= to| at)|do not let {_ME} forget|(?:be|get) reminded"
    r"|(?:need|want) reminding)"
    rf"|(?P<wake>(?:wake|waking) {_ME}(?: up)?|get {_ME} (?:up|out of bed)|(?:be|need|want) (?:woken"
    r"|waking)(?: up)?)"
    r"|(?P<rise>(?:wake|get|getting|be|am|are) (?:up|awake|out of bed)"
    r"|not let me sleep (?:past|after|beyond))"
    r"|(?P<noun>timers?|alarms?|reminders?|notification)"
    rf"|(?P<alert>(?:tell|alert|ping|buzz|notify|nudge|warn|call|beep|ring|poke|prod|prompt|bug|nag) {_ME}"
    rf"|be (?:alerted|notified|warned)|let {_ME} know"
    rf"|(?:give|send) {_ME} a (?:shout|nudge|buzz|ping|beep|yell|heads up|ring|call|prod|poke)"
    r"|(?:remember|not forget)(?= to )|make sure (?:i|we)(?: remember| do not forget)?(?! (?:am"
    r"|are|get|wake) ))"
)
_RINGING = phrase(
    r"(?:(?:to|that|which|it) )?(?:will |should )?(?:go(?:es)? off|rings?|sound|wake (?:me"
    r"|us)(?: up)?)"
    r"(?= (?:at|in|after|for|on|0\w+))|(?:to|and) remind (?:me|us)|for (?:me|us)|from now"
    r"|when it (?:is|gets to)|(?:that|which) (?:lasts|runs)(?= (?:for )?0duration)"
    r"|(?<=0duration )(?:is|are|has|have) (?:over|passed|elapsed|gone by)"
    r"|(?:made|created)$|(?:should|will|ought to) do(?: it)?$"
    r"|(?<=and )(?:another|a 0duration|a second|the next|1|an(?= alarm))(?: alarm)?(?: set)?"
)
# "Remind me to run for an hour" has a task.
_RUNNING = phrase(r"to (?:run|last)(?= (?:at|in|after|for|on|0\w+))")
# These say when, but not well enough to ring by. It asks instead, and they are no label.
_VAGUE = phrase(
    r"(?:at|for|by|around) (?:daybreak|dawn|sunrise|sunset|dusk|twilight|nightfall"
    r"|(?:a later|this|that|some|the (?:right|same|current)) time)"
    r"|in (?:awhile|a (?:little )?(?:bit|while|moment))|(?:later(?: on)?|soon|sometime|sharply)(?=$| at | 0)"
)
_CALLED = re.compile(r"(?:and )?(?:call|name|label) it |(?:called|named|label+ed|titled|saying|that says) ")
_LEADS_TASK = re.compile(
    r"(?:it is |that is )?(?:(?:that )?(?:i|we) (?:need|have|have got) to(?: remember to)?|to|that"
    r"|so (?:that )?(?:i|we) (?:do not forget|remember) to|about|of|for|on) "
)
_HAS_TO = phrase(
    r"(?:i|we) (?:(?:need|have|have got|am supposed) to(?: remember to)?|must(?: not forget to)?|should)"
)
_LEAD_TIME = phrase(r"(?:before(?:hand)?|ahead(?: of)?|early|prior(?: to)?|after|in advance(?: of)?)")
# "I need a new alarm clock" is shopping.
_GADGET = re.compile(r"(?i)\b(need|want|get|like|have|buy) an? (\w+ (timer|alarm)\b(?! set)|alarm clock)")
_ASKS_WHETHER = re.compile(r"(?:is|are|was) (?:there )?(?:anything|something|it set|you (?:set|going))")
_IN_REMINDERS = phrase("(?:down )?(?:to|on|in) (?:my|our|the) reminders")
_REMINDS_OTHER = phrase(
    r"^remind (?:(?:my|our|the) )?(?!(?:me|us|to|at|on|in|of|about|that|it|them|him|her)\b)[a-z]+"
    r"(?: and (?!me\b)[a-z]+)?(?= (?:to|(?:(?:at|on|in) )?0\w+)\b)"
)
_RULES_OUT = phrase(f"(?:{EXCEPT}|not(?: on)?)$")
_SWITCHES_ON = phrase(r"(?:turn|switch|activate)(?!.* (?:an?|another)\b)")
_STARTS = ("starting", "beginning", "from")
_BEFORE_TIME = frozenset(
    {"at", "on", "in", "for", "by", "around", "about", "from", "starting", "and", "after"}
)


def new_timer(words: list[Word], said: str, *, loosely: bool = False) -> TimerRequest | None:
    """Unless `loosely`, it accounts for every word."""
    if only_reports(words):
        return None
    if reworded := _as_remind_me(words):
        found = new_timer(reworded, said, loosely=True)
        return replace(found, is_plain=True) if found else None
    if other := cue_in(words, _REMINDS_OTHER):
        return _for_other(other, said, loosely=loosely)
    cue = cue_in(words, _CUE)
    words = with_times_settled(words, said, is_alarm=bool(cue and _kind_of(cue) == "alarm"))
    cue = cue_in(words, _CUE)
    if cue and cue.name in ("rise", "alert") and (later := cue_in(cue.after, _CUE)) and later.name != "rise":
        cue = later._replace(before=cue.before + cue.words + later.before)
    if not cue or is_only_mentioned(cue.before):
        return None
    if cue_in(cue.before[: start_of_compound(cue)], phrase("|".join(the("other_verbs")))):
        return None
    if cue.name != "noun" and _ASKS_WHETHER.match(joined(cue.before)):
        return None
    try:
        found, others = _read(cue, said)
    except Refused:
        return None
    if not loosely and (others or (only_talks(words) and cue.name == "noun")):
        return None
    is_timed = bool(found.when)
    if not is_timed and words[-1].text == "off" and words[0].text in ("turn", "switch"):
        return None
    if not is_timed and (
        cue.name in ("alert", "rise") or (cue.name == "remind" and only_talks(words)) or _GADGET.search(said)
    ):
        return None
    is_asked_for = cue.name != "noun" or any(word.text in the("setting_verbs") for word in cue.before)
    is_asked_for |= loosely and joined(cue.before[:2]) == "how about"
    if cue.words[0].text == "notification" and not (is_timed and loosely):
        return None
    has_verb = any(word.text in the("setting_verbs") for word in words) or cue.words[0].text == "reminder"
    if others and cue.name == "noun" and (not has_verb or words[0].text in ("is", "are")):
        return None
    if not (is_timed or is_asked_for or joined(cue.after) == "set"):
        return None
    if not (is_timed or loosely or (is_asked_for and (cue.name != "remind" or " to " in joined(words)))):
        return None
    is_switch = cue.name == "noun" and bool(cue_in(cue.before, _SWITCHES_ON))
    return replace(found, is_plain=cue.name == "noun" and not others, is_switch=is_switch)


def _as_remind_me(words: list[Word]) -> list[Word]:
    """ "Add call Ben to my reminders for five" as "remind me for five to call Ben"."""
    place = cue_in(words, _IN_REMINDERS)
    if not (place and place.before[1:] and place.before[0].text in ("add", "put", "write", "include")):
        return []
    verb, *subject = place.before
    remind, me, to = (replace(verb, text=text) for text in ("remind", "me", "to"))
    if cue_in(subject, _CUE):  # "Add a reminder to my reminders."
        return place.before + place.after
    is_of_task = subject[0].text in ("out", "away", "up")  # "Put out the bins."
    return [remind, me, *place.after, to, *(place.before if is_of_task else subject)]


def _for_other(cue: Cue, said: str, *, loosely: bool) -> TimerRequest | None:
    """ "Remind Sam to feed the cat at six" can only ring here, for whoever asked to pass it on."""
    verb, *who = cue.words
    found = new_timer([verb, replace(who[-1], text="me"), *cue.after], said, loosely=loosely)
    if not (found and found.when and found.label):
        return None
    if who[0].text in ("myself", "ourselves"):
        return found
    lead = next((word.text for word in cue.after if word.text in ("to", "that", "about")), "about")
    return replace(found, label=f"tell {as_said(who, said)} {lead} {found.label}", is_plain=True)


def _read(cue: Cue, said: str) -> tuple[TimerRequest, list[Word]]:
    """With the words that it could not account for."""
    kind = _kind_of(cue)
    before, name = name_before(cue, said)
    after = without(without(cue.after, _RINGING), _VAGUE)
    early, late = series_in(before), series_in(after if kind == "reminder" else without(after, _RUNNING))
    before, after = early.words, late.words
    near, rest = _up_to_task(after, has_task=cue.name in ("remind", "alert"))
    remark = next((at for at in range(len(rest)) if _opens_remark(rest, at, kind)), len(rest))
    (subject, lead), remarks = _after_lead(rest[:remark]), rest[remark:]
    if (
        cue.name == "noun"
        and subject
        and not (lead or near)
        and not any(word.value for word in before + subject)
    ):
        raise Refused  # "A reminder email" is no reminder.
    unknown = [at for at, word in enumerate(before) if not is_filler(word)]
    if unknown:
        end = _end_of_remark(before, unknown[-1])
        remarks, before = before[:end] + remarks, before[end:]
    if kind == "reminder" and remarks and not (subject or name):  # "I have to pay the rent. Remind me."
        has_to = cue_in(remarks, _HAS_TO)
        subject, remarks = _without_frame(has_to.after if has_to else remarks), [] if has_to else remarks[:1]
    given = _when_of(before + near)
    if (given.clock or given.seconds or given.day) and not (early.others or late.others):
        subject = [_as_task_word(word) for word in subject]
    subject, when, used = _times_from(subject, given, is_task=cue.name != "noun")
    also = tuple(one for each in (early, late) if not set(each.first) & set(subject) for one in each.others)
    if when.seconds is None:
        for place in range(len(remarks)):
            when = merged(when, replace(when_at(remarks, place), seconds=None)) or when
    if cue.name == "alert":
        kind = _kind_of_alert(subject, lead, cue, when)
    label, unread = _label(subject, lead, kind, said, used)
    if when.seconds is not None and (when.clock or when.day) and not when.offset:
        when = When()  # It is asked for.
    if kind == "alarm" and when.seconds and any(isinstance(word.value, Clock) for word in unread):
        when = When()  # "Five minutes apart, from seven" is not in five minutes.
    if kind == "timer" and when.clock and not (when.clock.is_exact or when.day or when.clock.minute):
        when = When()  # "A timer for ten" is more likely minutes than o'clock.
    if when.clock and name.lower() in PART_HOURS:  # "An evening alarm for seven."
        when = replace(when, clock=when.clock.during(name.lower()))
    if kind == "reminder" and name and label:  # "A work reminder to call Jo", "a pill reminder for Dad".
        name, label = "", f"{name} {lead} {label}" if lead in ("for", "about") else label if lead else name
    found = TimerRequest("", kind=kind, label=name or label, also=also, waking=cue.name in ("wake", "rise"))
    return found.at(when), remarks + unread + (subject if name else [])


def _as_task_word(word: Word) -> Word:
    """ "At five, that the doctor said twice a day" rings once."""
    return replace(word, value=None) if isinstance(word.value, Repeat) and word.value.is_several else word


def _kind_of(cue: Cue) -> Kind:
    if cue.name == "noun":
        return KINDS.get(cue.words[0].text.removesuffix("s"), "reminder")
    return "alarm" if cue.name in ("wake", "rise") else "reminder"


def _kind_of_alert(subject: list[Word], lead: str, cue: Cue, when: When) -> Kind:
    """ "Tell me about the match this morning" asks for news, and "tell me tomorrow" is no alarm."""
    verb = cue.words[0].text
    if subject and lead != "for":
        if lead not in ("to", "that") and verb in ("tell", "let", "call", "ring") and not when.offset:
            raise Refused
        return "reminder"
    if when.seconds is None and not when.clock:
        raise Refused
    return "alarm" if when.clock else "timer"


def _end_of_remark(before: list[Word], last_unknown: int) -> int:
    """Its own times belong to it: "I have a flight at nine, set an alarm"."""
    end = last_unknown + 1
    while before[end:] and not before[end].opens_clause:
        if before[end].value is None and before[end].text not in _BEFORE_TIME | {"it", "me", "up"}:
            break
        end += 1
    return end


def _up_to_task(after: list[Word], *, has_task: bool) -> tuple[list[Word], list[Word]]:
    for place, word in enumerate(after):
        rest = joined(after[place:]) + " "
        if word.opens_clause and word.text in ("i", "we") and not _HAS_TO.match(rest):
            return after[:place], after[place:]
        follows_length = place and isinstance(after[place - 1].value, int)
        if follows_length and _LEAD_TIME.match(rest):
            return after[: place + 1 + rest.startswith("in advance")], _without_lead_time(after[place:])
        is_before_time = after[place + 1 :] and after[place + 1].value is not None
        if word.text in ("about", "of") and _names_two_days(after[place + 1 :]):
            is_before_time = False  # "About tomorrow's meeting tonight."
        is_lead = _CALLED.match(rest) or (_LEADS_TASK.match(rest) and not is_before_time)
        if (is_lead and (has_task or not all(map(is_filler, after[place:])))) or not is_filler(word):
            return after[:place], after[place:]
    return after, []


def _names_two_days(words: list[Word]) -> bool:
    """Whether a day opens them, and another that is not the same follows what it describes."""
    if len(words) < 3 or not isinstance(words[0].value, Day) or is_filler(words[1]):
        return False
    return any(
        isinstance(word.value, Repeat)
        or (isinstance(word.value, Day) and not merged(when_at(words, 0), when_at(words, at)))
        for at, word in enumerate(words[2:], 2)
    )


def _without_lead_time(words: list[Word]) -> list[Word]:
    cue = cue_in(words, _LEAD_TIME)
    return cue.after if cue else words


def _opens_remark(words: list[Word], place: int, kind: Kind) -> bool:
    word = words[place]
    if word.text == "if" and place and words[place - 1].text in ("check", "see"):
        return False
    if kind == "reminder":
        return word.text in ("because", "cause") or (
            word.opens_clause and word.text in ("i", "so") and place > 0
        )
    return word.text in ("because", "cause", "so", "since", "as", "if", "when", "but", "i", "we")


def _after_lead(words: list[Word]) -> tuple[list[Word], str]:
    text = joined(words) + " "
    lead = _CALLED.match(text) or _LEADS_TASK.match(text)
    return (words[len(lead[0].split()) :], lead[0].split()[-1]) if lead else (words, "")


def _without_frame(words: list[Word]) -> list[Word]:
    return trimmed(
        words, frozenset({"so", "and", "can", "could", "will", "would", "you", "please", "set", "a"})
    )


def _when_of(words: list[Word]) -> When:
    when = When()
    # The "one" of "one for eight and one for nine" is no time.
    words = [
        word
        for word, after in zip(words, [*words[1:], None], strict=False)
        if not (word.value == Clock(1, 0, False) and after and after.text in ("for", "at"))
    ]
    for place in range(len(words)):
        if (both := merged(when, when_at(words, place))) is None:
            raise Refused
        when = both
    return when


def _times_from(subject: list[Word], when: When, *, is_task: bool) -> tuple[list[Word], When, list[Word]]:
    """Takes out of the task the times that say when to ring. The others are a part of it."""
    used, given = list[Word](), when
    was_timed = bool(when) and not when.offset and (when.clock or when.seconds is not None or when.day)
    for place in reversed(range(len(subject))):
        word, lead = subject[place], subject[place - 1].text if place else ""
        if word.value is None:
            continue
        one = when_at(subject, place)
        is_last = all(
            later in used or later.text in ("from", "now", "time") for later in subject[place + 1 :]
        )
        is_amount = (one.clock and not one.clock.is_exact and lead in ("for", "to", "up", "about")) or (
            one.seconds is not None
            and is_task
            and lead not in ("in", "after")
            and is_last
            and " now" not in joined(subject[place:])
        )
        is_of_task = lead in ("until", "till", "to") or (is_task and lead in ("for", "about", "from", "of"))
        # "Call Ben before five" is too late at five.
        is_of_task |= is_task and lead == "before" and not (place > 1 and subject[place - 2].value)
        is_of_task &= not one.repeat
        is_of_task |= bool(cue_in(subject[:place], _RULES_OUT))
        has_part = bool(is_task and one.clock and when.day and when.day.part and was_timed)
        is_inner = not is_last and (was_timed or lead in ("the", "a", "my", "our") or one.seconds is not None)
        is_other_day = one.day and one.day.is_one_day and lead not in _STARTS
        has_its_days = when.repeat and (not is_last or (when.repeat.weekdays and is_other_day))
        both = None if has_its_days and one.day else merged(when, one)
        is_doubled = both and both.seconds is not None and (both.clock or both.day)
        if both and not (is_amount or is_of_task or has_part or is_doubled or (is_inner and not when.offset)):
            when = both
            start = place - (lead in _BEFORE_TIME)
            start -= start > 1 and subject[start - 1].text in _STARTS and bool(subject[start - 2].value)
            used += subject[start : len(subject) if is_last else place + 1]
            if one.offset:
                used += subject[place + 1 : place + 2]
    used.sort(key=lambda word: word.start)
    kept = [word for word in subject if word not in used]
    if kept and kept[-1].text in ("is", "are") and kept != subject:  # "...that the party is on Friday."
        return subject, given if was_timed else when, []
    return kept, when, [word for word in used if kept and kept[0].start < word.start < kept[-1].start]


def _label(
    subject: list[Word], lead: str, kind: Kind, said: str, inner: list[Word]
) -> tuple[str, list[Word]]:
    """With the words that are no label."""
    if not subject:
        return "", []
    if kind == "reminder" or lead == "to":
        subject = subject[1:] if subject[1:] and subject[0].text == "as" else subject
        if re.fullmatch(r"(do )?(it|this|that|something|(this|that) thing)( later)?|later", joined(subject)):
            return "", subject
        task(subject)
        return cut_out(said, inner, subject[0].start, subject[-1].end), []
    if subject[-1].text in PART_HOURS:
        return "", []
    try:
        return plain_name(without_determiners(subject), said), []
    except Refused:
        return "", subject
