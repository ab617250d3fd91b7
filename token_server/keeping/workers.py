"""The workers that are alive, as their control sockets tell."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from roomtone.link import VoiceRequest, VoiceResult, WorkerStatus
from token_server.keeping.rules import OBSTACLES
from token_server.refusal import Refusal

# A preview may have to load its voice first.
VOICE_WAIT_S = 30


@dataclass(eq=False)
class Worker:
    send: Callable[[str], Awaitable[None]]
    status: WorkerStatus | None = None
    _waiting: dict[str, asyncio.Future[VoiceResult | None]] = field(default_factory=dict)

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

    def have_job_in(self, room: str) -> bool:
        return any(room in status.rooms for status in self.statuses)

    def speaking(self) -> list[Worker]:
        """Those that can be asked about voices: at least one, the longest connected first."""
        if found := [worker for worker in self.connected if worker.status]:
            return found
        raise Refusal(503, "no_worker", " ".join(OBSTACLES["no_worker"]))
