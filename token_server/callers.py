"""Who is calling: the holder of the key, a paired device, a guest, or one of the box's own agents."""

import hmac
import secrets
from dataclasses import dataclass
from typing import Literal

from aiohttp import web
from pydantic import SecretStr, ValidationError

from roomtone.identity import BEHALF_HEADER, GUEST_PREFIX, Behalf, is_guest, is_link_token
from roomtone.keys import Keys
from token_server.network.visit import Visit
from token_server.refusal import Refusal
from token_server.store.devices import KEY_PREFIX, Device, Devices, digest
from token_server.store.rooms import Rooms

Role = Literal["guest", "member", "owner"]
_RANKS: tuple[Role, ...] = ("guest", "member", "owner")

_KEY_ID = "key"
_JOB_ID = "job"
# The most that browsers allow. Each visit to the page starts it afresh.
_COOKIE_LIFE_S = 400 * 24 * 3600


@dataclass(frozen=True)
class Caller:
    id: str
    role: Role
    name: str
    # Whose allowance of requests and connections is used. A guest can make up ids, but not addresses.
    account: str
    device: Device | None = None
    cookie: str | None = None
    behalf: Behalf | None = None  # An agent calls as whoever asked it.

    @property
    def is_job(self) -> bool:
        return self.account == _JOB_ID

    @property
    def is_person(self) -> bool:
        return self.id != _KEY_ID and not self.id.startswith(KEY_PREFIX)

    def require(self, least: Role) -> None:
        if _RANKS.index(self.role) < _RANKS.index(least):
            raise Refusal(
                403,
                "forbidden",
                "Only the owner may do that. Use the owner's device or key."
                if least == "owner"
                else "Guests may only talk and set timers. Ask the owner for more.",
            )


def bearer_token(request: web.Request) -> str | None:
    """None without the header. Empty if it holds nothing that could be a token of ours."""
    if "Authorization" not in request.headers:
        return None
    scheme, _, token = request.headers["Authorization"].partition(" ")
    return token.strip() if scheme.lower() == "bearer" and token.isprintable() else ""


class Callers:
    def __init__(
        self, keys: Keys, devices: Devices, rooms: Rooms, open_access: bool, worker_key: SecretStr | None
    ) -> None:
        self._rooms = rooms
        self._key_digest = digest(keys.api_key)
        self._worker_secrets = [keys.livekit_secret, *([worker_key.get_secret_value()] if worker_key else [])]
        self._devices = devices
        self._open_access = open_access

    def identify(self, request: web.Request, visit: Visit) -> Caller:
        # Other schemes are left alone: a reverse proxy may use Basic for a login of its own.
        if request.headers.get("Authorization", "").lower().startswith("bearer"):
            if hmac.compare_digest(digest(bearer_token(request) or ""), self._key_digest):
                return Caller(_KEY_ID, "owner", "Owner", _KEY_ID)
            if (program := self._devices.recognise(bearer_token(request) or "")) and program.id.startswith(
                KEY_PREFIX
            ):
                return Caller(program.id, "member", program.name, program.id)
            if self.is_worker(request):
                return self._agent(request)
            raise Refusal(401, "wrong_key", "That key is wrong. `roomtone config --show-secrets` shows it.")
        cookie = request.cookies.get(_cookie_name(visit), "")
        if device := self._devices.recognise(cookie):
            return Caller(device.id, self.role_of(device.id), device.name, device.id, device, cookie)
        if self._open_access and visit.on_lan:
            if not (
                cookie.startswith(GUEST_PREFIX) and cookie.isascii() and cookie[len(GUEST_PREFIX) :].isalnum()
            ):
                cookie = GUEST_PREFIX + secrets.token_hex(16)
            # Everyone in a room sees the id, so it must not give the cookie away.
            return Caller(GUEST_PREFIX + digest(cookie)[:12], "guest", "Guest", visit.peer, cookie=cookie)
        raise Refusal(
            401,
            "unpaired",
            "This device is not paired. Scan or type a code from `roomtone pair` or the owner.",
        )

    def device_of(self, request: web.Request, visit: Visit) -> Device | None:
        return self._devices.recognise(request.cookies.get(_cookie_name(visit), ""))

    def role_of(self, caller_id: str) -> Role:
        """As it is now. One who is no longer known has a guest's."""
        if device := self._devices.get(caller_id):
            is_limited = device.role == "member" and self._rooms.is_limited(device.stays_in)
            return "guest" if is_limited else device.role
        return "owner" if caller_id == _KEY_ID else "guest"

    def role_in(self, room: str, caller_id: str) -> Role:
        """Of a request that is put to the assistant there. Words alone never carry the owner's rights."""
        return "guest" if self._rooms.is_limited(room) or self.role_of(caller_id) == "guest" else "member"

    def _agent(self, request: web.Request) -> Caller:
        try:
            behalf = Behalf.model_validate_json(request.headers.get(BEHALF_HEADER, ""))
        except ValidationError:
            raise Refusal(403, "forbidden", "A worker's token acts only for somebody's request.") from None
        role = self.role_in(behalf.room, behalf.asker)
        return Caller(behalf.asker, role, behalf.speaker, _JOB_ID, behalf=behalf)

    def is_worker(self, request: web.Request) -> bool:
        return any(is_link_token(bearer_token(request) or "", secret) for secret in self._worker_secrets)

    def is_welcome(self, caller_id: str) -> bool:
        """Whether someone who was let in earlier still may be."""
        if is_guest(caller_id):
            return self._open_access
        return caller_id == _KEY_ID or self._devices.get(caller_id) is not None


def set_cookie(response: web.StreamResponse, visit: Visit, value: str) -> None:
    response.set_cookie(
        _cookie_name(visit),
        value,
        max_age=_COOKIE_LIFE_S,
        secure=visit.https,
        httponly=True,
        samesite="Strict",
    )


def _cookie_name(visit: Visit) -> str:
    # Cookies ignore ports. The prefix keeps plain HTTP on the same host from reading or planting this one.
    return "__Host-roomtone" if visit.https else "roomtone"
