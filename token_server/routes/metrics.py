"""`/metrics`, in Prometheus's text format."""

from collections import Counter
from collections.abc import Iterator, Mapping

from aiohttp import web
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from roomtone.link import WorkerStatus
from token_server.box import Box
from token_server.routes.call import ApiRequest
from token_server.routes.health import parts

_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


async def read(call: ApiRequest) -> web.Response:
    body = generate_latest(call.box.metrics.registry) + generate_latest(_Present(call.box))
    return web.Response(body=body, headers={"Content-Type": _TEXT_FORMAT})


class _Present(Collector):
    """How things stand at this moment."""

    def __init__(self, box: Box) -> None:
        self._box = box

    def collect(self) -> Iterator[Metric]:
        box, dispatcher = self._box, self._box.dispatcher
        rooms = [room.name for room in box.rooms.all()]
        yield _labelled("up", "Whether each part is ready.", "part", parts(box))
        states = {
            "all": len(rooms),
            "occupied": len(dispatcher.occupied_rooms()),
            "with_agent": sum(dispatcher.agent(room) is not None for room in rooms),
        }
        yield _labelled("rooms", "Rooms, by state.", "state", states)
        queues = {
            "turns": sum(one.waiting_turns for one in box.workers.statuses),
            "requests": sum(map(dispatcher.questions, rooms)),
            "unsaved_events": box.journal.unsaved,
            "overdue_timers": len(box.scheduler.overdue()),
            "bids": box.contest.open_bids,
        }
        yield _labelled("queue_depth", "What waits, by queue.", "queue", queues)
        yield from _of_workers(box.workers.statuses)
        for name, meaning, value in (
            ("people", "People in rooms.", sum(len(dispatcher.people(room)) for room in rooms)),
            ("workers", "Workers that are ready.", sum(one.registered for one in box.workers.statuses)),
            ("room_capacity", "Rooms that can have an agent at once.", box.workers.capacity),
            ("timers", "Timers, alarms and reminders that are set.", len(box.timers.all())),
            ("event_streams", "Open event streams.", box.event_streams.in_use),
        ):
            yield GaugeMetricFamily(f"roomtone_{name}", meaning, value)


def _of_workers(statuses: list[WorkerStatus]) -> Iterator[Metric]:
    waiting: Counter[str] = Counter()
    for status in statuses:
        waiting.update(status.engine_queues)
    yield _labelled("engine_queue_depth", "Work that waits for a speech engine.", "engine", waiting)
    rooms = {status.id: len(status.rooms) for status in statuses}
    yield _labelled("worker_rooms", "Rooms that each worker is in.", "worker", rooms)
    overloaded = {status.id: status.overloaded for status in statuses}
    yield _labelled("worker_overloaded", "Whether a worker is too slow to take more.", "worker", overloaded)


def _labelled(name: str, meaning: str, label: str, values: Mapping[str, int]) -> Metric:
    family = GaugeMetricFamily(f"roomtone_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], int(value))
    return family
