"""Run by test_cluster.py in a network namespace. They share one cluster, and build on one another."""

import asyncio
import signal

import pytest

from tests.support.cluster import STORY, WORKERS, Cluster
from tests.support.recordings import recording_or_voice
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

pytestmark = pytest.mark.timeout(1000)  # The first run builds LiveKit.

ROOMS = ("amber", "basil", "cedar", "delta")


@pytest.fixture(scope="module")
async def cluster():
    async with ScriptedModel() as model:
        cluster = Cluster(model)
        try:
            await cluster.start()
            yield cluster
        finally:
            print(cluster.output)  # pytest shows it when a test has failed.
            for room in cluster.rooms:
                print(room, *await cluster.events(room), sep="\n")
            await cluster.aclose()


async def test_rooms_spread_over_both_nodes_and_both_workers(cluster):
    for room in ROOMS:
        await cluster.open_room(room)

    assert len({cluster.node_of(room) for room in ROOMS} - {""}) == 2
    assert [len(cluster.rooms_of(worker)) for worker in WORKERS] == [2, 2]
    assert cluster.env["ROOMTONE_WORKER_KEY"] not in cluster.output


async def test_speech_is_heard_and_answered_across_machines(cluster):
    question = await asyncio.to_thread(recording_or_voice, "how-old-is-the-brooklyn-bridge.flac")
    room = next(room for room in ROOMS if cluster.node_of(room) != cluster.node_of(ROOMS[0]))
    await cluster.wait_for_quiet()
    for name in (ROOMS[0], room):
        cluster.rooms[name].start_speaking(question)
    for name in (ROOMS[0], room):
        await cluster.wait_for_event(name, "heard", source="voice")
        await cluster.rooms[name].wait_for_sound()


async def test_on_sigterm_a_worker_finishes_its_reply_and_hands_its_rooms_on(cluster):
    await cluster.wait_for_quiet()
    agents = cluster.agents_of("one")
    telling = next(iter(agents))
    await cluster.rooms[telling].type("Tell me a story.")
    await cluster.rooms[telling].wait_for_sound()

    cluster.signal_worker("one", signal.SIGTERM)
    await until(lambda: cluster.workers["one"].poll() is not None, "the worker to exit", 40)
    status = cluster.workers["one"].returncode
    cluster.start_worker("one")  # for the next test

    assert status == 0
    assert not (await cluster.wait_for_event(telling, "replied", text=STORY))["interrupted"]
    for room, (answer, _) in (await cluster.recall_after(agents)).items():
        assert answer == f"It is {room}."
        assert not await cluster.events(room, "fault")
        assert f"{room}: the agent leaves: its worker is stopping" in cluster.log_of("box-serve")


async def test_after_kill_9_all_its_rooms_answer_again_with_their_history(cluster):
    await cluster.wait_for_workers(2)
    agents = cluster.agents_of("two")

    cluster.signal_worker("two", signal.SIGKILL)

    answers = await cluster.recall_after(agents)
    assert {room: answer for room, (answer, _) in answers.items()} == {
        room: f"It is {room}." for room in ROOMS
    }


async def test_a_lone_worker_waits_for_no_successor(cluster):
    await cluster.wait_for_quiet()
    await cluster.rooms[ROOMS[0]].type("Tell me a story.")
    await cluster.rooms[ROOMS[0]].wait_for_sound()

    cluster.signal_worker("one", signal.SIGTERM)

    await until(lambda: cluster.workers["one"].poll() == 0, "the worker to exit", 10)
