"""Puts the sound and the room together, until it is stopped or its file has been answered."""

import asyncio
import logging
import time
from pathlib import Path

from roomtone.errors import SettingsError, SetupError
from roomtone.settings import Settings
from roomtone_cli.talk.call import Call, Speaker
from roomtone_cli.talk.cleaning import Cleaner
from roomtone_cli.talk.devices import choose, find_devices
from roomtone_cli.talk.files import FileMicrophone, FileSpeaker, is_file
from roomtone_cli.talk.hardware import DeviceMicrophone, DeviceSpeaker
from roomtone_cli.talk.member import Member
from roomtone_cli.talk.pairing import find_box, point_sdk_at
from roomtone_cli.talk.terminal import presses, tell
from roomtone_cli.talk.wishes import Wishes

# Media flows a moment after the subscription is signalled, and the first word must not be lost.
LEAD_IN_S = 0.6
AGENT_WITHIN_S = 40.0
# After a reply, for its last sound to arrive and a waiting one to begin.
AFTER_REPLY_S = 1.0
# Longer than the longest wait for an unfinished sentence, and the reading of it on a slow box.
NO_REPLY_S = 7.0
# Others in the room may go on talking to it.
LONGEST_LINGER_S = 180.0
_LOOK_EVERY_S = 0.05


async def run_talk(wishes: Wishes, settings: Settings) -> None:
    if settings.log_level != "debug":  # The SDK logs several errors for each lost connection.
        logging.getLogger("livekit").setLevel(logging.CRITICAL)
    microphone, speaker = _open_sound(wishes)  # First, so that a fault here does not spend a pairing code.
    async with asyncio.TaskGroup() as tasks:
        running = [tasks.create_task(microphone.run()), tasks.create_task(speaker.run())]
        box, room = await find_box(wishes, settings)
        member = Member(box, room, wishes.name)
        await member.arrive(stays=wishes.stay)
        point_sdk_at(box, settings)
        running.append(tasks.create_task(member.run(microphone.source, speaker)))
        if isinstance(microphone, DeviceMicrophone):
            tell(f"Listening with {microphone.name}, speaking to {speaker.name}. Ctrl-C leaves.")
            await _follow_button(member)
        else:
            await _play(microphone, member)
            await _until_answered(member)
        for task in running:
            task.cancel()


def _open_sound(wishes: Wishes) -> tuple[FileMicrophone | DeviceMicrophone, Speaker]:
    heard, played = (
        Path(typed) if typed and is_file(typed) else None for typed in (wishes.input, wishes.output)
    )
    if heard and played and heard.resolve() == played.resolve():
        raise SettingsError(f"--input and --output are both {heard}. Write to another file.")
    cleaner = None if wishes.raw or heard else Cleaner()
    microphone: FileMicrophone | DeviceMicrophone
    if heard:
        microphone = FileMicrophone(heard)
    else:
        microphone = DeviceMicrophone(choose(find_devices(), "microphone", wishes.input), cleaner)
    if played:
        return microphone, FileSpeaker(played)
    return microphone, DeviceSpeaker(choose(find_devices(), "speaker", wishes.output), cleaner)


async def _follow_button(member: Member) -> None:
    """A terminal cannot tell when a key comes up, so one press holds and the next lets go."""
    pressed = presses()
    held: Call | None = None
    while True:
        await pressed.get()
        try:
            if not (call := member.call):
                tell("Not in the room just now.")
            elif held is call:
                held = None
                await call.ask_agent("roomtone.hold", "up")
            elif await member.attention() != "push":
                await call.ask_agent("roomtone.interrupt")
            elif await call.ask_agent("roomtone.hold", "down"):
                held = call
                tell("Listening, until you press Enter again.")
        except SetupError as error:
            tell(str(error))


async def _play(microphone: FileMicrophone, member: Member) -> None:
    """While nobody listens, the file waits."""
    must_hold = await member.attention() == "push"
    while microphone.ended_at is None:
        call = await _until_heard(member)
        if must_hold:
            await call.ask_agent("roomtone.hold", "down")
        microphone.is_playing = True
        while (
            member.call is call
            and call.agent_state
            and time.monotonic() < (microphone.ended_at or float("inf"))
        ):
            await asyncio.sleep(_LOOK_EVERY_S)
        microphone.is_playing = False
        if must_hold and member.call is call:
            await call.ask_agent("roomtone.hold", "up")


async def _until_heard(member: Member) -> Call:
    deadline = time.monotonic() + AGENT_WITHIN_S
    while not ((call := member.call) and call.is_heard and call.agent_state):
        if time.monotonic() > deadline:
            raise SetupError(f"The assistant did not come to {member.room}. {await member.problems()}")
        await asyncio.sleep(_LOOK_EVERY_S)
    await asyncio.sleep(LEAD_IN_S)
    return call


async def _until_answered(member: Member) -> None:
    ended_at = busy_at = time.monotonic()
    call = member.call
    while (now := time.monotonic()) < ended_at + LONGEST_LINGER_S:
        if not call or member.call is not call or not call.agent_state:
            raise SetupError("The assistant was lost before it had answered. Run the command again.")
        if call.agent_state in ("thinking", "speaking"):
            busy_at = now
        is_answered = call.replied_at >= max(ended_at, call.words_at)
        if now - max(busy_at, call.words_at) > (AFTER_REPLY_S if is_answered else NO_REPLY_S):
            if not call.replied_at:
                tell(f"Nothing was answered. `roomtone events {member.room}` on the box says why.")
            return
        await asyncio.sleep(_LOOK_EVERY_S)
