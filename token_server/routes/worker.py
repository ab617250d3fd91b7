"""The token server's end of the sockets in roomtone/link.py."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from aiohttp import WSMsgType, web
from pydantic import SecretStr, TypeAdapter, ValidationError

from roomtone import link
from roomtone.events import Event
from roomtone.identity import GUEST_TOOLS
from token_server import turns
from token_server.box import Box
from token_server.dispatch.job import Job
from token_server.dispatch.workers import Worker
from token_server.refusal import Refusal
from token_server.routes.call import RouteRequest
from token_server.setup.live_settings import LiveSettings, is_fixed
from token_server.store.database import StoreError

# How long a job that was told to leave may still send its last events.
LAST_WORDS_S = 2.0
# A new agent looks no further back than this many events for what its forerunner was doing.
_TURNS_UNDER_WAY = 8

log = logging.getLogger(__name__)
Message = TypeVar("Message")


async def control(call: RouteRequest) -> web.WebSocketResponse:
    box, socket = call.box, await _accept(call)
    worker = Worker(socket.send_str)
    box.workers.connected.append(worker)
    telling = asyncio.create_task(_tell_services(box.live, worker))
    try:
        async for message in _messages(socket, link.FROM_WORKER):
            if isinstance(message, link.VoiceResult):
                worker.answered(message)
                continue
            was_ready = worker.status is not None and worker.status.registered
            worker.report(message, time.monotonic())
            if message.leaving:
                relief = link.Relief(possible=box.workers.can_relieve(worker, time.monotonic()))
                await socket.send_str(relief.model_dump_json())
            if message.registered and not was_ready:
                log.info("A worker is ready, for up to %d rooms.", message.capacity)
                box.dispatcher.worker_became_ready()
    except TimeoutError:
        log.warning("A worker has been silent for %.0f s, and is given up.", link.LEASE_S)
    finally:
        telling.cancel()
        box.workers.connected.remove(worker)
        worker.gone()
    await socket.close()
    return socket


async def _tell_services(live: LiveSettings, worker: Worker) -> None:
    fields, told = [field for field in link.Services.model_fields if field != "kind"], link.Services()
    with suppress(ConnectionError):
        async for settings in live.follow(*fields):
            given = {
                field: getattr(settings, field)
                for field in fields
                if field in live.saved and not is_fixed(live.environment, field)
            }
            services = link.Services(
                **{
                    name: one.get_secret_value() if isinstance(one, SecretStr) else one
                    for name, one in given.items()
                }
            )
            if services != told:
                await worker.send((told := services).model_dump_json())


async def job(call: RouteRequest) -> web.WebSocketResponse:
    _check_token(call)
    box, room, identity = call.box, call.room, call.request.query.get("identity")
    if not identity:
        raise Refusal(400, "bad_request", "identity must name the job's participant in LiveKit.")
    socket = await _accept(call)
    agent = Job(identity)
    holds_lease = box.dispatcher.offer_lease(room, agent)
    if holds_lease:
        box.contest.hearing(room, False)  # Its forerunner may have died in mid-sentence.
    tasks = [
        asyncio.create_task(_speak_to(socket, box, room, agent, holds_lease)),
        asyncio.create_task(_listen_to(socket, box, room, agent)),
        asyncio.create_task(_hang_up_after_leave(agent)),
    ]
    reason = "its connection closed"
    try:
        # Not the first task: what a job sent before it hung up must still be read.
        finished, _ = await asyncio.wait(tasks[1:], return_when=asyncio.FIRST_COMPLETED)
        finished.pop().result()
    except TimeoutError:
        reason = f"it was silent for {link.LEASE_S:.0f} s"
    finally:
        box.dispatcher.job_gone(room, agent, reason)
        if box.dispatcher.agent(room) is None:
            box.contest.hearing(room, False)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    await socket.close()
    return socket


async def _speak_to(socket: web.WebSocketResponse, box: Box, room: str, agent: Job, welcome: bool) -> None:
    history: list[Event] = []
    if welcome and (stored := box.rooms.get(room)):
        greeting = link.Welcome(
            settings=stored.settings,
            history=[],
            setup=box.connections.setup,
            after_outage=agent.after_outage,
            kept=box.questions.kept_in(room),
            ringing=box.scheduler.ringer.bell_in(room),
            playing=box.players.playing(room),
        )
        with suppress(StoreError):  # Better an agent with no memory than a deaf room.
            greeting.forgotten = await box.forgetting.hidden()
            effects = await turns.effects_in(box, room)
            greeting.history = history = await box.journal.history(room)
            latest = {event.turn_id for event in history[-_TURNS_UNDER_WAY:]}
            greeting.effects = {turn_id: done for turn_id, done in effects.items() if turn_id in latest}
        await socket.send_str(greeting.model_dump_json())
    while True:
        message = await agent.outbox.get()
        # Context that came while the history was being read is in both.
        if not (isinstance(message, link.AddContext) and message.event in history):
            await socket.send_str(message.model_dump_json())


async def _listen_to(socket: web.WebSocketResponse, box: Box, room: str, agent: Job) -> None:
    async for message in _messages(socket, link.FROM_JOB):
        if isinstance(message, link.Record):
            acknowledge = partial(agent.send, link.Stored(event_id=message.event.id))
            await box.journal.record(room, message.event, acknowledge)
        elif isinstance(message, link.Begin):
            agent.send(link.Begun(event_id=message.event.id, allowed=await _begin(box, room, agent, message)))
        elif isinstance(message, link.Keep) and box.dispatcher.agent(room) in (agent, None):
            await box.questions.keep(room, message)
        elif isinstance(message, link.Silence):
            with suppress(StoreError):
                await box.scheduler.stop_in(room)
        elif isinstance(message, link.Heartbeat):
            agent.is_working = message.working
        elif isinstance(message, link.Done):
            agent.finished(message)
        elif isinstance(message, link.Progress) and not agent.ended.is_set():
            box.players.report(room, message)
        elif isinstance(message, link.Offer):
            box.dispatcher.hand_on(room, agent)
        elif isinstance(message, link.Hearing) and not agent.ended.is_set():
            box.contest.hearing(room, message.active)
        elif isinstance(message, link.Bid) and not agent.ended.is_set():
            box.contest.bid(room, message, agent.send)


async def _begin(box: Box, room: str, agent: Job, begin: link.Begin) -> bool:
    is_allowed = box.callers.role_in(room, begin.asker) != "guest" or begin.event.name in GUEST_TOOLS
    if not is_allowed or box.dispatcher.agent(room) is not agent:
        return False
    box.questions.approved(room, begin.event.call_id)
    await box.journal.record(room, begin.event)
    return True


async def _hang_up_after_leave(agent: Job) -> None:
    await agent.ended.wait()
    await asyncio.sleep(LAST_WORDS_S)


def _check_token(call: RouteRequest) -> None:
    if not call.box.callers.is_worker(call.request):
        raise Refusal(401, "wrong_key", "Only one of this box's workers may connect here.")


async def _accept(call: RouteRequest) -> web.WebSocketResponse:
    _check_token(call)
    socket = web.WebSocketResponse(max_msg_size=link.MAX_MESSAGE_BYTES, timeout=0.5, compress=False)
    await socket.prepare(call.request)
    return socket


async def _messages(socket: web.WebSocketResponse, shape: TypeAdapter[Message]) -> AsyncIterator[Message]:
    """Ends when the socket closes. Raises TimeoutError when the lease runs out."""
    while True:
        async with asyncio.timeout(link.LEASE_S):
            frame = await socket.receive()
        if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            return
        try:
            message = shape.validate_json(frame.data)
        except ValidationError:
            log.warning("A worker sent a message that is not understood. Is it the same version of roomtone?")
        else:
            yield message
