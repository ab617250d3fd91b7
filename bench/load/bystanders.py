"""The rooms in which nobody talks. Their noise is encoded once, and sent by the Go program in sender/.

LiveKit's Python SDK encodes every microphone anew, which for many takes a large part of a core.
"""

import asyncio
import base64
import functools
import json
from pathlib import Path

import av
import numpy as np
import psutil

from bench.latency.material import room_noise
from bench.load.tablet import JOIN_S
from bench.results import ROOT
from roomtone_cli.processes import run_to_end
from tests.support.recordings import RATE, Clip, to_pcm

SOURCE = Path(__file__).with_name("sender")
PROGRAM = ROOT / "bench" / "results" / "sender"
# As the page sends it.
BITS_PER_S = 48_000


async def build() -> None:
    code, output = await run_to_end(
        "go", "build", "-C", str(SOURCE), "-o", str(PROGRAM), env={"CGO_ENABLED": "0"}
    )
    if code:
        raise RuntimeError(f"Cannot build {SOURCE}, which needs Go 1.26 and its modules:\n{output}")


def _packets(samples: np.ndarray) -> list[str]:
    encoder = av.CodecContext.create("libopus", "w")
    encoder.sample_rate, encoder.layout, encoder.format, encoder.bit_rate = 48_000, "mono", "s16", BITS_PER_S
    encoder.options = {"application": "voip", "frame_duration": "20"}
    frame = av.AudioFrame.from_ndarray(to_pcm(samples)[None], format="s16", layout="mono")
    frame.sample_rate = RATE
    return [base64.b64encode(bytes(packet)).decode() for packet in encoder.encode(frame)]


@functools.cache
def _noise() -> list[str]:
    return _packets(room_noise())


class Bystanders:
    def __init__(self) -> None:
        self.rooms: list[str] = []
        self._sender: asyncio.subprocess.Process | None = None

    @property
    def processes(self) -> list[psutil.Process]:
        return [psutil.Process(self._sender.pid)] if self._sender else []

    async def join(self, room: str, grant: dict) -> None:
        """Returns when an agent is listening to the microphone."""
        self.rooms.append(room)
        try:
            await self._order({"room": room, "packets": _noise(), **grant})
        except TimeoutError:
            raise TimeoutError(f"no agent listened in a further room within {JOIN_S} s") from None

    async def is_answered(self, request: Clip) -> bool:
        """In the newest room. One that had gone deaf would be cheap too."""
        try:
            await self._order({"room": self.rooms[-1], "packets": _packets(request.samples)})
        except TimeoutError:
            return False
        return True

    async def aclose(self) -> None:
        if self._sender:
            self._sender.stdin.close()
            try:
                await asyncio.wait_for(self._sender.wait(), 5)
            except TimeoutError:
                self._sender.kill()

    async def _order(self, order: dict) -> None:
        if not self._sender:
            pipe = asyncio.subprocess.PIPE
            self._sender = await asyncio.create_subprocess_exec(PROGRAM, stdin=pipe, stdout=pipe)
        self._sender.stdin.write(f"{json.dumps(order)}\n".encode())
        if not await asyncio.wait_for(self._sender.stdout.readline(), JOIN_S):
            raise RuntimeError(f"The sender ended in {order['room']}.")
