from prometheus_client.parser import text_string_to_metric_families

from roomtone.events import Fault, Replied
from tests.support.stand_in_worker import Link, status
from tests.support.waiting import until


async def samples(door) -> dict[tuple[str, ...], float]:
    text = (await door.request("GET", "/metrics")).body.decode()
    assert "kitchen" not in text
    return {
        (sample.name.removeprefix("roomtone_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


async def test_metrics_count_every_rooms_events_once_and_name_nobody(new_door, livekit):
    for room, latency_ms in (("kitchen", 400), ("study", 900)):
        await livekit.enter(room)
        async with livekit.agent(room) as agent:
            reply = Replied(text="Hi", spoken="Hi", latency_ms=latency_ms, stages_ms={"words": 150})
            for event in (reply, reply, Fault(code="llm_down", message="Down.", remedy="Start it.")):
                await agent.record(event)
    await new_door.api("POST", "/api/rooms/hall/timers", {"seconds": 600})

    found = await samples(new_door)

    expected = {
        ("wait_seconds_bucket", "0.5"): 1,
        ("wait_seconds_count",): 2,
        ("stage_seconds_sum", "words"): 0.3,
        ("faults_total", "llm_down"): 2,
        ("rooms", "all"): 4,
        ("rooms", "occupied"): 2,
        ("queue_depth", "requests"): 0,
        ("timers",): 1,
        ("up", "agent"): 0,
    }
    assert {key: found[key] for key in expected} == expected


async def test_metrics_cover_every_worker(new_door):
    async def of_both() -> dict | None:
        found = await samples(new_door)
        return found if found["workers",] == 2 else None

    async with Link(new_door, "control") as one, Link(new_door, "control") as other:
        await one.send(status(id="a", rooms=["kitchen"], waiting_turns=1, engine_queues={"whisper": 2}))
        await other.send(
            status(id="b", overloaded=True, waiting_turns=2, engine_queues={"whisper": 3, "piper": 0})
        )
        found = await until(of_both, "both workers' status")

    expected = {
        ("queue_depth", "turns"): 3,
        ("engine_queue_depth", "whisper"): 5,
        ("engine_queue_depth", "piper"): 0,
        ("worker_rooms", "a"): 1,
        ("worker_rooms", "b"): 0,
        ("worker_overloaded", "a"): 0,
        ("worker_overloaded", "b"): 1,
    }
    assert {key: found[key] for key in expected} == expected
