"""What to make of a turn that an earlier agent died in: tell what it did, and do none of that again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from agent.lang.notices import notice
from agent.lang.tool_phrases import phrases_in
from agent.skills.changes import described
from agent.tools.question_values import spoken_name
from agent.tools.tool import Tool, TurnContext
from roomtone import events
from roomtone.link import Effects

_ENDED = ("done", "failed")


@dataclass(frozen=True)
class Recovery:
    report: str = ""  # of all that was done; empty if nothing was
    calls: tuple[events.Tool, ...] = ()  # With these, the model goes on from their results instead.
    has_first_half: bool = False  # The person spoke on, and what was done for their first words still stands.


def recovery_of(
    effects: Effects,
    since: datetime | None,
    tools: Sequence[Tool],
    everyday: Sequence[Tool],
    context: TurnContext,
) -> Recovery:
    asked_at = since or datetime.min.replace(tzinfo=UTC)
    language, by_name = context.settings.language, {tool.name: tool for tool in tools}
    started = {call.call_id for call in effects.calls if call.status == "started"}
    latest = {call.call_id: call for call in effects.calls if call.status != "awaiting"}.values()
    # Everyday requests are known by their changes, which the store logs as it makes them.
    own = {tool.name for tool in everyday}
    everyday_calls = [
        call for call in latest if (call.name in own or call.call_id not in started) and call.at >= asked_at
    ]
    calls = [call for call in latest if call.call_id in started and call.name not in own]
    calls = [call for call in calls if call.name in by_name and not by_name[call.name].is_read_only]

    ids = {change.id for change in effects.changes}
    undone = {one for change in effects.changes for one in change.undoes}
    changes = [one for one in effects.changes if one.id not in undone and not ids.intersection(one.undoes)]
    said = []
    if any(change.at >= asked_at for change in changes):
        ended = [call.result or "" for call in everyday_calls if call.status in _ENDED]
        is_whole = ended and len(ended) == len(everyday_calls)
        told = described(changes, context)  # which also marks the turn's memories
        said = ended if is_whole else [told, "That's as far as I got before I was cut off."]

    for call in calls:
        if call.status not in _ENDED:
            said.append(notice("may_have_run", language).format(spoken_name(call.name)))
        elif by_name[call.name].speaks:
            said.append(call.result or "")
        else:
            phrase = phrases_in(language).ran if call.status == "done" else phrases_in(language).failed
            said.append(phrase.format(tool=spoken_name(call.name)))
    needs_model = all(call.status in _ENDED for call in calls) and not changes
    needs_model &= any(not by_name[call.name].speaks for call in calls)
    return Recovery(
        " ".join(filter(None, said)), tuple(calls) if needs_model else (), bool(changes and not said)
    )
