"""`say` and `ask`: turns that come by the API. Each ends in a result or a clear refusal."""

import asyncio
import time
from collections import defaultdict

from roomtone.events import Fault, new_id
from roomtone.household import Routine
from roomtone.link import Ask, Done, Effects, Say
from token_server.box import Box
from token_server.dispatch.job import Job
from token_server.refusal import Refusal

# Long enough for a killed worker to be restarted and load its models.
AGENT_WAIT_S = 25.0
# The agent has deadlines of its own. This one catches a job that is alive but never finishes the turn.
TURN_WAIT_S = 120.0
# Speech at the slowest rate, so that a long announcement is not taken for a stuck one.
_SLOWEST_CHARS_PER_S = 6


async def ask(box: Box, room: str, turn: Ask) -> Done:
    with box.dispatcher.question(room):
        try:
            return await _reply_to(box, room, turn)
        except Refusal as refusal:
            fault = Fault(
                turn_id=turn.turn_id, code=refusal.code, message=refusal.message, remedy="Ask again."
            )
            await box.journal.record(room, fault)
            raise


async def _reply_to(box: Box, room: str, turn: Ask) -> Done:
    began_s = time.monotonic()
    # Twice, and no more: it may be the question itself that kills the agent.
    for is_again in (False, True):
        job = await box.dispatcher.wait_for_agent(room, AGENT_WAIT_S)
        effects = (await effects_in(box, room)).get(turn.turn_id) if is_again else None
        turn = turn.model_copy(update={"waited_s": time.monotonic() - began_s, "effects": effects})
        if done := await _perform(job, turn, TURN_WAIT_S):
            return done
        if reply := await box.journal.answer_to(room, turn.turn_id):
            return Done(turn_id=turn.turn_id, reply=reply.text, skill=reply.skill)
    raise _agent_lost()


async def run_routine(box: Box, routine: Routine, by: str) -> None:
    room = box.rooms.existing(routine.room or "").name
    await ask(box, room, Ask(turn_id=new_id(), text=routine.phrase, speaker="Routine", asker=by))


async def effects_in(box: Box, room: str) -> dict[str, Effects]:
    """What the room's latest turns have done, by turn id."""
    effects: defaultdict[str, Effects] = defaultdict(Effects)
    for call in await box.journal.calls(room):
        effects[call.turn_id or ""].calls.append(call)
    for change in await box.changes.all():
        if change.room == room:
            effects[change.turn_id or ""].changes.append(change)
    return effects


async def say(box: Box, room: str, text: str) -> bool:
    """Returns whether anyone was there to hear it."""
    if not box.dispatcher.people(room):
        return False
    with box.dispatcher.question(room):
        job = await box.dispatcher.wait_for_agent(room, AGENT_WAIT_S)
        # Not tried again, since part of it may have been heard.
        done = await _perform(
            job, Say(turn_id=new_id(), text=text), TURN_WAIT_S + len(text) / _SLOWEST_CHARS_PER_S
        )
    if done is None:
        raise _agent_lost()
    return done.heard


def announce(box: Box, rooms: list[str], text: str) -> list[str]:
    """Returns at once, with the rooms that will hear it: the asking agent may be the one that must speak."""
    reached, refusal = [], None
    for room in filter(box.dispatcher.people, rooms):
        try:
            box.dispatcher.check_place_for_question(room)
        except Refusal as error:
            refusal = error
            continue
        reached.append(room)
        box.announcements.add(task := asyncio.create_task(_say_or_report(box, room, text)))
        task.add_done_callback(box.announcements.discard)
    if refusal and not reached:
        raise refusal
    return reached


async def _say_or_report(box: Box, room: str, text: str) -> None:
    try:
        await say(box, room, text)
    except Refusal as refusal:
        fault = Fault(
            code=refusal.code, message="An announcement was not made in full.", remedy=refusal.message
        )
        await box.journal.record(room, fault)


async def _perform(job: Job, turn: Ask | Say, within_s: float) -> Done | None:
    try:
        async with asyncio.timeout(within_s):
            return await job.perform(turn)
    except TimeoutError:
        raise Refusal(
            504,
            "agent_timeout",
            f"The assistant did not finish within {within_s:.0f} s. If it recurs, run `roomtone doctor`.",
        ) from None


def _agent_lost() -> Refusal:
    return Refusal(
        503, "agent_lost", "The assistant stopped before it had finished. If that happens again, see the log."
    )
