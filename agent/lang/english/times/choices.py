"""Which of the times in a request count: "five or six", "six, not seven", "every day, but not Sundays"."""

from dataclasses import replace

from agent.lang.english.requests.cues import cue_in
from agent.lang.english.requests.words import Word, phrase
from agent.lang.english.times.spans import EXCEPT, with_every_day_implied, with_spans_marked
from agent.lang.when import Day, Repeat

# Of "at five or six" and "between five and six", it is the earlier that cannot be too late.
_OR_LATER = phrase(r"(?:(?<=0clock )|(?<=0day )|(?<=0duration ))or (?:(?:at|on|in) )?(?:0\w+|\d\d?|so)")
_BETWEEN = phrase(r"between 0clock and (?:0clock|\d\d?)(?= to| about| 0day|$)")
_NOT = "(?:and |but )?(?:not|instead of|rather than)(?: at| on| in| for)?"
_RULED_OUT = phrase(
    rf"(?:(?<=0clock )|(?<=0clock 0day )){_NOT} (?:0clock|\d\d?)"
    rf"|(?:(?<=0day )|(?<=0day at 0clock )){_NOT} 0day"
    rf"|(?<=0duration ){_NOT} (?:0duration|\d\d?)"
)
_NOT_BUT = phrase(r"not(?: at| on| in| for)? 0\w+ but")
_NOT_ON = phrase(
    r"(?<!0day )(?:(?:and|but|though) )?(?:not|never|skip(?:ping)?|leav(?:e|ing) out)"
    r"(?=(?: on)? 0(?:day|repeat))"
)
_EXCEPT_A_REPEAT = phrase(f"{EXCEPT} 0repeat")
_DAYS_OFF = phrase(r"(?:(?<=0clock )|(?<=0repeat ))(?:with |but )?0repeat off$")


def with_times_settled(words: list[Word], said: str, *, is_alarm: bool) -> list[Word]:
    not_but = cue_in(words, _NOT_BUT)
    if not_but and not any(word.text in ("to", "that") for word in not_but.before):  # Or it is the task's.
        words = not_but.before + not_but.after
    ruled_out = cue_in(_with_exceptions_named(words), _EXCEPT_A_REPEAT)
    wanted = ruled_out.before + ruled_out.after if ruled_out else words
    if repeat := next((word.value for word in wanted if isinstance(word.value, Repeat)), None):
        words = with_spans_marked(_with_exceptions_named(words), said, repeat)
    if unwanted := cue_in(words, _OR_LATER) or cue_in(words, _RULED_OUT):
        *before, time = unwanted.before
        words = [*before, replace(time, end=unwanted.words[-1].end), *unwanted.after]
    is_dated = any(
        isinstance(word.value, int) or (isinstance(word.value, Day) and word.value.has_date) for word in words
    )
    if not repeat and (is_alarm or (ruled_out and not is_dated)):
        words = with_every_day_implied(_with_exceptions_named(words), said)
    if between := cue_in(words, _BETWEEN):
        opening, first, *_, last = between.words
        words = [*between.before, replace(opening, text="from"), replace(first, end=last.end), *between.after]
    return words


def _with_exceptions_named(words: list[Word]) -> list[Word]:
    """Or the days that are ruled out would be taken for the ones to ring on."""
    if off := cue_in(words, _DAYS_OFF):
        days = replace(off.words[-2], end=off.words[-1].end)
        return [*off.before, replace(off.words[0], text="except", value=None), days]
    cue = cue_in(words, _NOT_ON)
    if not (cue and cue.before):
        return words
    first = cue.words[0]  # "To skip Monday's class" is a task.
    is_apart = cue.before[-1].value or first.opens_clause or first.text in ("but", "though")
    return [*cue.before, replace(first, text="except"), *cue.after] if is_apart else words
