from prometheus_client.parser import text_string_to_metric_families

from roomtone.events import Fault, Replied


async def test_metrics_count_every_rooms_events_once_and_name_nobody(new_door, livekit):
    for room, latency_ms in (("kitchen", 400), ("study", 900)):
        await livekit.enter(room)
        async with livekit.agent(room) as agent:
            reply = Replied(text="Hi", spoken="Hi", latency_ms=latency_ms, stages_ms={"words": 150})
            for event in (reply, reply, Fault(code="llm_down", message="Down.", remedy="Start it.")):
                await agent.record(event)
    await new_door.api("POST", "/api/rooms/hall/timers", {"seconds": 600})

    text = (await new_door.request("GET", "/metrics")).body.decode()

    found = {
        (sample.name.removeprefix("roomtone_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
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
    assert "kitchen" not in text
