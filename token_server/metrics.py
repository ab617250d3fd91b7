"""What the journal tells of every room and worker, counted for Prometheus since this process started."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

from roomtone.events import Event, Fault, Ignored, Replied, Tool

_WAITS_S = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1, 1.5, 2, 3, 5, 10, 30)


class Metrics:
    """No label holds a room, a person or anything that was said."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(namespace="roomtone_server", registry=registry)
        self._wait = Histogram(
            "roomtone_wait_seconds",
            "From the end of a request to the first sound of its answer.",
            buckets=_WAITS_S,
            registry=registry,
        )
        self._stages = Histogram(
            "roomtone_stage_seconds",
            "From the end of a request to the end of each stage of its answer.",
            ["stage"],
            buckets=_WAITS_S,
            registry=registry,
        )
        self._events = Counter("roomtone_events", "Events, by type.", ["type"], registry=registry)
        self._faults = Counter("roomtone_faults", "Faults, by code.", ["code"], registry=registry)
        self._ignored = Counter("roomtone_ignored", "Sound that made no turn.", ["reason"], registry=registry)
        self._tools = Counter("roomtone_tool_steps", "Steps of tool calls.", ["status"], registry=registry)

    def count(self, event: Event) -> None:
        self._events.labels(event.type).inc()
        match event:
            case Replied(kind="answer"):
                if event.latency_ms is not None:
                    self._wait.observe(event.latency_ms / 1000)
                for stage, ms in event.stages_ms.items():
                    self._stages.labels(stage).observe(max(ms, 0) / 1000)
            case Fault():
                self._faults.labels(event.code).inc()
            case Ignored():
                self._ignored.labels(event.reason).inc()
            case Tool():
                self._tools.labels(event.status).inc()
