"""Says what a change did."""

from collections.abc import Iterable
from itertools import groupby

from agent.lang.english.wording import counted, sentence, series, spoken_name
from agent.skills.lists.finding import the_list
from agent.skills.memory.actions import MOST_READ_OUT, retold
from agent.skills.timers.naming import name_of, state_of
from agent.tools.tool import TurnContext
from roomtone.changes import (
    Announcement,
    Booking,
    Change,
    Edit,
    ItemEdit,
    MemoryEdit,
    SettingsEdit,
    Switching,
    TimerEdit,
)

_SETTINGS = {"rate": "speed", "title": "room's name"}


def described(changes: Iterable[Change], context: TurnContext) -> str:
    edits = [(edit, bool(change.undoes)) for change in changes for edit in change.edits]
    said = []
    for (form, is_undo), group in groupby(edits, lambda one: (_form(one[0], one[1], context), one[1])):
        things = [thing for edit, _ in group if (thing := _thing(edit, is_undo, context))]
        many = len(things) > MOST_READ_OUT
        said.append(sentence(form.replace("\0", counted(len(things), "thing") if many else series(things))))
    return " ".join(said) or "That had changed nothing."


def _form(edit: Edit, is_undo: bool, context: TurnContext) -> str:
    """Edits with the same form share a sentence. NUL, which no text of theirs holds, marks their place."""
    match edit:
        case Announcement():
            return "I can't take back a message that has been sent" if is_undo else "sent to \0"
        case Switching():
            return (
                "switched \0"
                if not is_undo
                else "put \0 back as before"
                if edit.before
                else "I can't undo that for \0"
            )
        case Booking():
            return "took \0 out of the calendar" if is_undo else "added \0 to the calendar"
        case SettingsEdit():
            return "changed \0 back" if is_undo else "changed \0"
        case ItemEdit(before=before, after=after):
            if not (before and after):
                form = "removed \0 from" if before else "put \0 back on" if is_undo else "added \0 to"
            elif before == after:
                form = "\0 was already on"
            elif before.done != after.done:
                form = "ticked \0 off" if after.done else "unticked \0 on"
            else:
                form = f"changed {before.text} to \0 on"
            return f"{form} {the_list(edit.list, context)}"
        case TimerEdit():
            return "cancelled \0" if not edit.after else "\0" if edit.before or not is_undo else "put back \0"
        case MemoryEdit():
            return (
                "I've forgotten \0"
                if not edit.after
                else "I still remember \0"
                if is_undo
                else "I'll remember \0"
            )


def _thing(edit: Edit, is_undo: bool, context: TurnContext) -> str:
    match edit:
        case Announcement():
            return series([f"the {spoken_name(room)}" for room in edit.rooms])
        case Switching():
            return (
                series(edit.names) if len(edit.names) <= MOST_READ_OUT else counted(len(edit.names), "device")
            )
        case Booking():
            return edit.event.title
        case SettingsEdit():
            return series([f"the {_SETTINGS.get(name, name)}" for name in edit.after])
        case ItemEdit():
            item = edit.after or edit.before
            return item.text if item else ""
        case TimerEdit():
            if edit.after and (edit.before or not is_undo):
                return state_of(edit.after, context)
            timer = edit.after or edit.before
            return name_of(timer, context) if timer else ""
        case MemoryEdit():
            if not (memory := edit.after or edit.before):
                return ""
            context.memories.ids.add(memory.id)
            return f"that {retold(memory, context)}"
