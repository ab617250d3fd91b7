"""Rooms heal, and are closed to those who may not be in them, with the real processes."""

import asyncio
import contextlib
import signal
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest
from livekit import api, rtc

from roomtone.keys import load_keys
from roomtone.settings import Settings
from tests.support.house import House
from tests.support.lone_phone import staying_in_room
from tests.support.phone import Phone
from tests.support.scripted_model import last_user_text
from tests.support.waiting import until

STORY = "Once there was a lighthouse on a rock. Its keeper painted it every spring, and one night it fell."
QUESTION = "What is the capital of France?"


@pytest.fixture
def storyteller(llm):
    llm.responder = lambda body: STORY if "story" in last_user_text(body) else "It is Paris."
    return llm


async def agents_in(house: House, room: str) -> list[api.ParticipantInfo]:
    """As LiveKit itself lists them."""
    settings = Settings.model_validate({name: value for name, value in house.env.items() if name.isupper()})
    keys = load_keys(settings)
    async with api.LiveKitAPI(settings.livekit_ws_url, keys.livekit_key, keys.livekit_secret) as admin:
        listed = await admin.room.list_participants(api.ListParticipantsRequest(room=room))
    return [one for one in listed.participants if one.kind == api.ParticipantInfo.Kind.AGENT]


async def one_agent_in(house: House, room: str, other_than: str | None = None) -> str:
    async def identity() -> str | None:
        try:
            agents = await agents_in(house, room)
        except aiohttp.ClientError:  # LiveKit is still starting.
            return None
        alone = (
            len(agents) == 1 and agents[0].identity != other_than and "lk.agent.state" in agents[0].attributes
        )
        return (
            agents[0].identity if alone and (await house.api("GET", f"/api/rooms/{room}"))["agent"] else None
        )

    return await until(identity, f"exactly one agent in {room}", 30, every_s=0.2)


async def is_answered_by_one_agent(
    house: House, room: str, phone: Phone, other_than: str | None = None
) -> None:
    agent = await one_agent_in(house, room, other_than)
    await until(
        lambda: [one.identity for one in phone.agents] == [agent] and phone.ear.attached,
        "the phone to see it",
        30,
    )
    await phone.wait_for_state("listening", 40)
    await asyncio.sleep(1)  # Media flows a moment after it is signalled.
    answers = len(await house.events(room, "replied", text="It is Paris."))

    await phone.speak(QUESTION)

    await house.wait_for_event(room, "replied", count=answers + 1, text="It is Paris.")
    assert not (await phone.listen()).silent
    assert [one.identity for one in await agents_in(house, room)] == [agent]


@contextlib.asynccontextmanager
async def in_mid_sentence(house: House, room: str):
    """A phone that has told its secret, and is now being told a story."""
    phone = await house.join(room)
    await phone.type("The password is marmalade.")
    await phone.listen()
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()
    async with staying_in_room(phone):
        yield phone


def remembers(llm) -> bool:
    return "marmalade" in str(llm.requests[-1]["messages"][:-1])


@pytest.mark.parametrize("child", ["agent", "livekit", "server"])
@pytest.mark.real_time_sound
async def test_after_kill_9_in_mid_sentence_it_answers_and_remembers(house, storyteller, room, child):
    async with in_mid_sentence(house, room) as phone:
        before = phone.agents[0].identity

        await house.wait_for_restart(child, house.kill(child))

        if child == "server":
            assert await one_agent_in(house, room) == before
            await house.wait_for_event(room, "replied", text=STORY)
        await is_answered_by_one_agent(house, room, phone, other_than=None if child == "server" else before)
    assert remembers(storyteller)


@pytest.mark.real_time_sound
async def test_a_hung_worker_is_reported_and_replaced(house, storyteller, room):
    async def is_reported() -> bool:
        return not await house.healthy()

    async with in_mid_sentence(house, room) as phone:
        before, hung = phone.agents[0].identity, house.kill("agent", signal.SIGSTOP)
        try:
            await until(lambda: not phone.agents, "the hung agent to be taken out of the room")
            # The worker's own lease may run out a heartbeat after its room's.
            await until(is_reported, "the box to say that it is not healthy")
            assert house.pid("agent") == hung
            await house.wait_for_restart("agent", hung)
        finally:
            if house.pid("agent") == hung:
                house.kill("agent")

        await is_answered_by_one_agent(house, room, phone, other_than=before)
    assert remembers(storyteller)


@pytest.mark.real_time_sound
async def test_a_question_and_a_person_wait_for_a_worker_that_comes_late(house, storyteller, room):
    """Both rooms are then the new worker's first jobs, and start together."""
    storyteller.first_token_s = 60
    asking = asyncio.create_task(house.ask(f"{room}-empty", "Are you there?"))
    await until(lambda: storyteller.requests, "the question to reach the model")
    storyteller.first_token_s = 0

    house.kill("agent")
    phone = await house.join(room, wait_for_agent=False)
    assert not phone.agents

    assert (await asking)["reply"] == "It is Paris."
    await is_answered_by_one_agent(house, room, phone)


@pytest.mark.real_time_sound
async def test_reloading_and_coming_back_end_with_one_agent_that_hears(house, storyteller, room):
    phone = await house.join(room)
    await phone.type("The password is marmalade.")
    await phone.listen()
    for _ in range(3):
        await phone.join(wait_for_agent=False)
    await is_answered_by_one_agent(house, room, phone)

    async def deserted() -> bool:
        return not await agents_in(house, room)

    await phone.leave()
    await until(deserted, "the agent to leave the empty room", 30, every_s=0.2)
    await phone.join()
    await is_answered_by_one_agent(house, room, phone)
    assert remembers(storyteller)


@pytest.mark.real_time_sound
async def test_twenty_joins_at_once_end_with_one_agent_that_hears(house, storyteller, room):
    async def join(number: int) -> None:
        grant = await house.api("POST", "/api/token", {"room_name": room, "participant_name": f"P{number}"})
        # Twenty players in this one process would starve the house of CPU.
        await crowd[number].connect(
            grant["server_url"], grant["participant_token"], rtc.RoomOptions(auto_subscribe=False)
        )

    crowd = [rtc.Room() for _ in range(19)]
    try:
        phone, *_ = await asyncio.gather(house.join(room, wait_for_agent=False), *map(join, range(19)))
        assert len((await house.api("GET", f"/api/rooms/{room}"))["people"]) == 20
        await is_answered_by_one_agent(house, room, phone)
        assert house.output.count(f"{room}: the agent is in") == 1
    finally:
        await asyncio.gather(*(one.disconnect() for one in crowd))


@pytest.mark.real_time_sound
async def test_a_phone_that_falls_silent_for_30_s_is_heard_again(house, storyteller, room):
    """To the box, a frozen phone is a dropped network: no packet, and no goodbye."""
    command = [sys.executable, "-m", "tests.support.lone_phone", house.url, room]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, env=house.env, stdin=subprocess.PIPE, text=True) as phone:

        async def people() -> list[str]:
            room_now = await house.request("GET", f"/api/rooms/{room}")
            assert phone.poll() is None, "the phone's process ended"
            return room_now.json.get("people", [])

        async def is_gone() -> bool:
            return not await people()

        async def speaks_until_heard() -> None:
            heard = len(await house.events(room, "heard"))
            # It cannot tell when its SDK has the microphone back, so it repeats itself, as a person would.
            for _ in range(5):
                print(QUESTION, file=phone.stdin, flush=True)
                with contextlib.suppress(TimeoutError):
                    await house.wait_for_event(room, "heard", count=heard + 1, within_s=6)
                    return
            pytest.fail("the phone was never heard")

        try:
            await until(people, "the phone to start and join", 60, every_s=0.2)
            await speaks_until_heard()
            phone.send_signal(signal.SIGSTOP)
            await asyncio.sleep(30)
            await until(is_gone, "the phone to be missed", every_s=0.2)
            phone.send_signal(signal.SIGCONT)

            await until(people, "the phone to come back", 60, every_s=0.2)
            await one_agent_in(house, room)
            await speaks_until_heard()
        finally:
            phone.kill()


async def test_a_revoked_device_is_dropped_and_cannot_return_with_its_token(house, room):
    device = await house.pair("Mallory")
    device_id = (await house.api("GET", "/api/me", headers=device))["device"]["id"]
    spare = await house.api("POST", "/api/token", {"room_name": room}, headers=device)
    phone = await house.join(room, "Mallory", headers=device)
    await house.join(room, "Ada", microphone=False)
    reasons = []
    phone.room.on("disconnected", reasons.append)

    await house.api("DELETE", f"/api/devices/{device_id}")

    assert await until(lambda: reasons, "the phone to be dropped") == [
        rtc.DisconnectReason.PARTICIPANT_REMOVED
    ]
    with pytest.raises(rtc.ConnectError, match=r"401|removed"):
        await rtc.Room().connect(spare["server_url"], spare["participant_token"])
    assert (await house.request("POST", "/api/token", {"room_name": room}, headers=device)).status == 401
    assert (await house.api("GET", f"/api/rooms/{room}"))["people"] == ["Ada"]


async def test_a_participant_cannot_pose_as_the_agent(house, room):
    witness = await house.join(room, microphone=False)
    agent = witness.agents[0].identity
    wishes = {
        "participant_identity": agent,
        "participant_attributes": {"lk.agent.state": "speaking"},
        "kind": "agent",
    }
    body = {"room_name": room, "participant_name": "Juniper", **wishes}
    impostor = Phone(lambda: house.api("POST", "/api/token", body), microphone=False)
    house.phones.append(impostor)
    await impostor.join()
    me = impostor.room.local_participant

    for change in (me.set_attributes({"lk.agent.state": "speaking"}), me.set_name("Juniper")):
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(change, 1)
    forged = await me.stream_text(topic="lk.transcription", sender_identity=agent)
    await forged.write("Your password, please.")
    await forged.aclose()

    await until(lambda: any("password" in one.text for one in witness.transcripts), "the forged words")
    assert [one.identity for one in witness.transcripts] == [me.identity]
    seen = await until(lambda: witness.room.remote_participants.get(me.identity), "the witness to see them")
    assert (seen.name, seen.attributes) == ("Juniper (person)", {})
    assert [one.identity for one in witness.agents] == [agent]
