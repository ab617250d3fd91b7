"""Takes changes back. Whatever somebody has changed since is left as they left it."""

import sqlite3
from typing import TypeVar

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
from roomtone.link import SettingsChanged
from token_server.box import Box
from token_server.callers import Caller
from token_server.home.actions import restore
from token_server.refusal import Refusal
from token_server.store.changes import Author, log_change, recent_changes
from token_server.store.lists import revert_item
from token_server.store.memories import revert_memory
from token_server.store.rooms import revert_settings
from token_server.store.timers import revert_timer

# Whatever is said, it cannot send a room to a cloud, or change who it listens to or what they may do.
_UNDONE_BY_VOICE = {"volume", "rate", "voice", "style", "language", "persona", "title"}

Kind = TypeVar("Kind")


async def undo(
    box: Box, caller: Caller, author: Author, change_id: str | None, turn_id: str | None
) -> Change:
    """That change, or that turn's, or else the caller's latest."""

    def revert_all(sql: sqlite3.Connection) -> Change:
        changes = _chosen(_undoable(recent_changes(sql), caller), change_id, turn_id)
        if not changes:
            raise Refusal(404, "nothing_to_undo", "That can no longer be undone. Undoing lasts a minute.")
        edits = [edit for change in changes for edit in change.edits]
        reverted = [reverse for edit in reversed(edits) if (reverse := _revert(sql, edit))]
        if edits and not reverted:
            raise Refusal(409, "changed_since", "That has changed again since, so it was left as it is.")
        done = author.change(reverted[::-1], undoes=[change.id for change in changes])
        log_change(sql, done, done)
        return done

    async with box.scheduler.changing, box.rooms.changing:
        done = await box.database.run(revert_all)
        for timer_edit in _of(TimerEdit, done)[::-1]:
            await box.scheduler.follow(timer_edit)
        if rooms := {edit.room for edit in _of(SettingsEdit, done)}:
            await box.rooms.load()
    for room in rooms:
        box.dispatcher.tell(room, SettingsChanged(settings=box.rooms.existing(room).settings))
    if _of(MemoryEdit, done):
        await box.forgetting.tell_agents()
    for booking in _of(Booking, done):
        await box.calendars.remove(booking)
    for switching in _of(Switching, done)[::-1]:
        await restore(box.home, switching.before)
    return done


def _undoable(changes: list[Change], caller: Caller) -> list[Change]:
    undone = {one for change in changes for one in change.undoes}
    return [
        change
        for change in changes
        if not (change.undoes or change.id in undone) and _is_theirs(change, caller)
    ]


def _is_theirs(change: Change, caller: Caller) -> bool:
    if caller.role == "guest":
        timers = [timer for edit in _of(TimerEdit, change) for timer in (edit.before, edit.after) if timer]
        return change.asker == caller.id and bool(timers) and all(timer.by_guest for timer in timers)
    settings = {name for edit in _of(SettingsEdit, change) for name in edit.after}
    if caller.behalf:  # A room's talk is shared, so anybody in it may take back what was asked there.
        return settings <= _UNDONE_BY_VOICE and (
            change.asker == caller.id or change.room == caller.behalf.room
        )
    return change.asker == caller.id


def _chosen(changes: list[Change], change_id: str | None, turn_id: str | None) -> list[Change]:
    if change_id is None and turn_id is None and changes:
        change_id, turn_id = changes[-1].id, changes[-1].turn_id
    return [one for one in changes if one.id == change_id or (turn_id and one.turn_id == turn_id)]


def _revert(sql: sqlite3.Connection, edit: Edit) -> Edit | None:
    match edit:
        case ItemEdit():
            return revert_item(sql, edit)
        case TimerEdit():
            return revert_timer(sql, edit)
        case MemoryEdit():
            return revert_memory(sql, edit)
        case SettingsEdit():
            return revert_settings(sql, edit)
        case Announcement() | Switching() | Booking():
            return edit


def _of(kind: type[Kind], change: Change) -> list[Kind]:
    return [edit for edit in change.edits if isinstance(edit, kind)]
