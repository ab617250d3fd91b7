"""One agent's stay in one room, from taking the lease to leaving."""

import asyncio
import logging
import threading
from contextlib import AsyncExitStack

from livekit import rtc
from livekit.agents import AutoSubscribe, JobContext

from agent.commands import Commands
from agent.handoff import offer_room
from agent.runtime.memory import agent_has_left
from agent.transport.room import Transport
from agent.transport.stereo_relay import StereoRelay
from agent.wiring import Parts, Shared
from roomtone import link

log = logging.getLogger(__name__)


class _Over(Exception):
    pass


async def attend(shared: Shared, ctx: JobContext, leaving: threading.Event) -> None:
    """`leaving` is set when the worker has been told to stop."""
    relay = StereoRelay()
    await relay.stand_before(ctx)
    # Looking for new routes for ever would hold some fifty sockets for each room.
    once = rtc.RtcConfiguration(continual_gathering_policy=rtc.ContinualGatheringPolicy.GATHER_ONCE)
    connecting = asyncio.create_task(
        ctx.connect(auto_subscribe=AutoSubscribe.SUBSCRIBE_NONE, rtc_config=once)
    )
    stay = asyncio.create_task(_stay(shared, ctx, connecting, leaving))

    async def leave() -> None:
        stay.cancel()
        # A connection that is abandoned half-way makes the native SDK end the whole process.
        await asyncio.wait([stay, connecting])
        await relay.aclose()
        agent_has_left.set()

    ctx.add_shutdown_callback(leave)
    # A fresh agent is in the room sooner than this one would have found its way back.
    ctx.room.on("reconnecting", lambda: stay.cancel())
    ctx.room.on("disconnected", lambda _reason: stay.cancel())
    stay.add_done_callback(lambda _: ctx.shutdown())
    # The job goes on after this returns. The framework would wait for it when told to stop.
    await asyncio.wait([connecting])


async def _stay(
    shared: Shared, ctx: JobContext, connecting: asyncio.Task[None], leaving: threading.Event
) -> None:
    name = ctx.job.room.name
    try:
        await asyncio.shield(connecting)
        async with asyncio.TaskGroup() as tasks, AsyncExitStack() as closing:
            await _run(shared, ctx.room, tasks, closing, leaving)
    except* _Over as over:
        log.info("Left %s: %s", name, over.exceptions[0])
    except* Exception:
        log.exception("The agent in %s failed, and another will take its place", name)


async def _run(
    shared: Shared,
    room: rtc.Room,
    tasks: asyncio.TaskGroup,
    closing: AsyncExitStack,
    leaving: threading.Event,
) -> None:
    transport = Transport(room)
    parts = Parts(shared, transport, closing)
    commands = Commands(parts, shared.stt_engines, tasks)
    tasks.create_task(parts.link.run())
    welcome = await parts.link.commands.get()
    if not isinstance(welcome, link.Welcome):
        raise _Over("another agent is there")
    commands.settle_in(welcome)

    publishing = tasks.create_task(transport.publish(parts.playout, parts.captions))
    transport.open_inputs(
        shared.stt_engines,
        parts.playout,
        parts.music,
        parts.floor,
        parts.conversation,
        parts.room.settings,
        closing,
    )
    closing.push_async_callback(parts.session.aclose)
    closing.callback(parts.link.leave)
    await publishing
    await parts.session.start_in(room)
    for loop in (parts.playout.run, parts.captions.run, parts.signals.run, parts.conversation.run):
        tasks.create_task(loop())
    tasks.create_task(parts.ringer.run(parts.conversation.is_quiet))
    tasks.create_task(parts.music.run(parts.needs_quiet))
    tasks.create_task(offer_room(parts, leaving))
    log.info("Listening in %s", room.name)
    commands.catch_up(welcome)
    while not isinstance(command := await parts.link.commands.get(), link.Leave):
        await commands.obey(command)
    parts.link.leave()
    parts.conversation.cut_off()
    await parts.link.drain(within_s=1)
    if command.is_room_empty:
        await transport.until_tracks_are_gone()
    raise _Over(command.reason)
