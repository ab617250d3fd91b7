"""The workers that are alive, as their control sockets tell, and which of them takes the next room."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from roomtone.link import HEARTBEAT_S, VoiceRequest, VoiceResult, WorkerStatus
from token_server.dispatch.rules import OBSTACLES
from token_server.refusal import Refusal

# A preview may have to load its voice first.
VOICE_WAIT_S = 30
# A room counts as a worker's for this long after it was meant for it, which is until its status shows it.
PROMISED_S = 3.0
# A worker that has missed its heartbeats for this long may be gone, and is the last to be chosen.
DOUBTED_S = 2.5 * HEARTBEAT_S


@dataclass(eq=False)
class Worker:
    send: Callable[[str], Awaitable[None]]
    status: WorkerStatus | None = None
    _waiting: dict[str, asyncio.Future[VoiceResult | None]] = field(default_factory=dict)
    _heard_s: float = 0.0
    _promised_s: dict[str, float] = field(default_factory=dict)

    def report(self, status: WorkerStatus, now_s: float) -> None:
        self.status, self._heard_s = status, now_s
        self._promised_s = {
            room: at_s for room, at_s in self._promised_s.items() if now_s - at_s < PROMISED_S
        }

    def promise(self, room: str, now_s: float) -> None:
        self._promised_s[room] = now_s

    def forget_promise(self, room: str) -> None:
        self._promised_s.pop(room, None)

    def is_doubted(self, now_s: float) -> bool:
        return now_s - self._heard_s > DOUBTED_S

    def load_with(self, room: str) -> float:
        """The share of its capacity that it would use with that room. Infinite while it takes none."""
        status = self.status
        if status is None or not status.registered or status.leaving or status.overloaded:
            return math.inf
        return len({*status.rooms, *self._promised_s, room}) / status.capacity

    async def request(self, request: VoiceRequest) -> VoiceResult:
        answer: asyncio.Future[VoiceResult | None] = asyncio.Future()
        self._waiting[request.request_id] = answer
        try:
            async with asyncio.timeout(VOICE_WAIT_S):
                await self.send(request.model_dump_json())
                result = await answer
        except (TimeoutError, ConnectionError):
            result = None
        finally:
            del self._waiting[request.request_id]
        if result is None:
            raise Refusal(503, "agent_lost", "The assistant stopped before it answered. Try again.")
        return result

    def answered(self, result: VoiceResult) -> None:
        if (answer := self._waiting.get(result.request_id)) and not answer.done():
            answer.set_result(result)

    def gone(self) -> None:
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_result(None)


class Workers:
    def __init__(self) -> None:
        self.connected: list[Worker] = []

    @property
    def statuses(self) -> list[WorkerStatus]:
        return [worker.status for worker in self.connected if worker.status]

    @property
    def capacity(self) -> int:
        """How many rooms can have an agent at once. Zero while no worker is ready."""
        return sum(status.capacity for status in self.statuses if status.registered)

    @property
    def places(self) -> int:
        """As `capacity`, but a worker that takes no new rooms counts only for those that it has."""
        return sum(
            len(set(status.rooms)) if status.leaving or status.overloaded else status.capacity
            for status in self.statuses
            if status.registered
        )

    def frees_no_place(self, room: str) -> bool:
        """Whether its worker would take no other room in its stead."""
        return any(room in status.rooms for status in self.statuses if status.leaving or status.overloaded)

    def choose(self, room: str, now_s: float) -> str | None:
        """The id of the least loaded worker that has a place for the room, which is then counted as its."""
        for worker in self.connected:
            worker.forget_promise(room)
        free = [worker for worker in self.connected if worker.load_with(room) <= 1]
        chosen = min(free, key=lambda one: (one.is_doubted(now_s), one.load_with(room)), default=None)
        if chosen is None or chosen.status is None:
            return None
        chosen.promise(room, now_s)
        return chosen.status.id

    def can_relieve(self, leaving: Worker, now_s: float) -> bool:
        rooms = leaving.status.rooms if leaving.status else []
        others = [worker for worker in self.connected if not worker.is_doubted(now_s)]
        return any(worker.load_with(room) <= 1 for worker in others for room in rooms)

    def have_job_in(self, room: str) -> bool:
        return any(room in status.rooms for status in self.statuses)

    def speaking(self) -> list[Worker]:
        """Those that can be asked about voices: at least one, the longest connected first."""
        if found := [worker for worker in self.connected if worker.status]:
            return found
        raise Refusal(503, "no_worker", " ".join(OBSTACLES["no_worker"]))
