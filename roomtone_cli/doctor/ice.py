"""Tries LiveKit's media addresses one protocol at a time, which a WebRTC library cannot be asked to do.

It joins a room, takes the candidates and the ICE password that a phone would be given, and sends each
candidate the connectivity check that a phone would send (RFC 8445).
"""

import asyncio
import contextlib
import hmac
import json
import re
import secrets
import socket
import struct
import zlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

import aiohttp
from livekit.protocol import rtc

_SIGNALLING_S = 5.0
# Candidates trickle in with no end marker, all within a moment of the first.
_TRICKLE_S = 0.4
_CHECK_S = 3.0
_RESEND_S = 0.2

_BINDING_REQUEST, _BINDING_SUCCESS, _MAGIC = 0x0001, 0x0101, 0x2112A442
_USERNAME, _INTEGRITY, _PRIORITY, _FINGERPRINT, _CONTROLLED = 0x0006, 0x0008, 0x0024, 0x8028, 0x8029
_CANDIDATE = re.compile(r"candidate:\S+ 1 (udp|tcp) \d+ (\S+) (\d+) typ (?!.*tcptype active)", re.I)


@dataclass(frozen=True)
class Candidate:
    protocol: str
    address: str
    port: int


@dataclass(frozen=True)
class Offer:
    username: str
    password: str
    candidates: frozenset[Candidate]


@contextlib.asynccontextmanager
async def offer_from(livekit_url: str, token: str) -> AsyncIterator[Offer]:
    """LiveKit answers checks for as long as this is open."""
    query = {"access_token": token, "protocol": "9", "auto_subscribe": "1"}
    async with aiohttp.ClientSession() as http, contextlib.AsyncExitStack() as stack:
        own_name, sdp, lines = secrets.token_hex(8), "", []
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SIGNALLING_S) as deadline:
                signal = await stack.enter_async_context(http.ws_connect(f"{livekit_url}/rtc", params=query))
                async for frame in signal:
                    message = rtc.SignalResponse.FromString(frame.data)
                    if message.HasField("offer") and not sdp:
                        sdp = message.offer.sdp
                        answer = rtc.SessionDescription(type="answer", sdp=_answer_to(sdp, own_name))
                        await signal.send_bytes(rtc.SignalRequest(answer=answer).SerializeToString())
                    elif message.HasField("trickle"):
                        lines.append(json.loads(message.trickle.candidateInit)["candidate"])
                    if sdp and (lines or "a=candidate" in sdp):
                        deadline.reschedule(asyncio.get_running_loop().time() + _TRICKLE_S)
        found = _CANDIDATE.findall("\n".join([sdp, *lines]))
        candidates = frozenset(Candidate(protocol.lower(), host, int(port)) for protocol, host, port in found)
        yield Offer(f"{_attribute(sdp, 'ice-ufrag')}:{own_name}", _attribute(sdp, "ice-pwd"), candidates)


def _attribute(sdp: str, name: str) -> str:
    found = re.search(rf"a={name}:(\S+)", sdp)
    return found[1] if found else ""


def _answer_to(offer: str, own_name: str) -> str:
    """The offer handed back under another name. It need only get as far as ICE."""
    answer = re.sub(r"a=(candidate|end-of-candidates|ice-lite).*\n", "", offer)
    return re.sub(r"(?<=a=ice-ufrag:)\S+", own_name, answer).replace("setup:actpass", "setup:active")


async def answers(candidate: Candidate, offer: Offer) -> bool:
    loop, is_tcp = asyncio.get_running_loop(), candidate.protocol == "tcp"
    transaction = secrets.token_bytes(12)
    request = _binding_request(transaction, offer)
    # Over TCP each message follows its length (RFC 4571).
    packet = struct.pack("!H", len(request)) + request if is_tcp else request
    success = re.compile(
        re.escape(struct.pack("!H", _BINDING_SUCCESS)) + b".{6}" + re.escape(transaction), re.S
    )
    family = socket.AF_INET6 if ":" in candidate.address else socket.AF_INET
    try:
        with socket.socket(family, socket.SOCK_STREAM if is_tcp else socket.SOCK_DGRAM) as link:
            link.setblocking(False)
            async with asyncio.timeout(_CHECK_S):
                await loop.sock_connect(link, (candidate.address, candidate.port))
                received = b""
                while not success.search(received):
                    await loop.sock_sendall(link, packet)
                    with contextlib.suppress(TimeoutError):
                        received += await asyncio.wait_for(loop.sock_recv(link, 4096), _RESEND_S)
    except OSError:  # which TimeoutError is too
        return False
    return True


def _binding_request(transaction: bytes, offer: Offer) -> bytes:
    def field(kind: int, value: bytes) -> bytes:
        return struct.pack("!HH", kind, len(value)) + value + bytes(-len(value) % 4)

    def message(fields: bytes, to_come: int) -> bytes:
        return struct.pack("!HHI", _BINDING_REQUEST, len(fields) + to_come, _MAGIC) + transaction + fields

    fields = field(_USERNAME, offer.username.encode())
    fields += field(_PRIORITY, struct.pack("!I", 1)) + field(_CONTROLLED, secrets.token_bytes(8))
    fields += field(_INTEGRITY, hmac.digest(offer.password.encode(), message(fields, 24), "sha1"))
    fields += field(_FINGERPRINT, struct.pack("!I", zlib.crc32(message(fields, 8)) ^ 0x5354554E))
    return message(fields, 0)
