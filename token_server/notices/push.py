"""Web Push, to the paired devices that have turned it on."""

import base64
import json

import aiohttp
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import BaseModel, Field, TypeAdapter

from token_server.network.outbound import outbound
from token_server.store.database import Database
from token_server.store.document import Document

SEND_S = 15
KEPT_BY_SERVICE_S = 24 * 3600
# Apple's service refuses a sender with no address, and a private box has none to give.
_SENDER = "mailto:roomtone@example.com"
_MOST_BYTES = 3000  # of text, in a message of 4 kB


class Keys(BaseModel):
    p256dh: str = Field(pattern=r"^[\w-]{87}=?$")
    auth: str = Field(pattern=r"^[\w-]{22}(==)?$")


class Subscription(BaseModel):
    """As a browser's `PushSubscription.toJSON()` gives it."""

    endpoint: str = Field(pattern=r"^https?://[^\s/]+/\S*$", max_length=2000)
    keys: Keys


class _Saved(BaseModel):
    private_key: int = 0
    by_device: dict[str, Subscription] = Field(default_factory=dict)


class Push:
    def __init__(self, database: Database, *, allows_loopback: bool) -> None:
        self.saved = Document(database, "push", TypeAdapter(_Saved), _Saved())
        self._allows_loopback = allows_loopback

    async def public_key(self) -> str:
        async with self.saved.changing:
            if not self.saved.value.private_key:
                number = ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value
                await self.saved.save(_Saved(private_key=number))
        point = (
            self._key()
            .public_key()
            .public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
        )
        return base64.urlsafe_b64encode(point).decode().rstrip("=")

    async def subscribe(self, device_id: str, subscription: Subscription | None) -> None:
        """None ends it. A browser that has been paired again is not sent everything twice."""
        await self.public_key()
        async with self.saved.changing:
            kept = {
                key: one
                for key, one in self.saved.value.by_device.items()
                if key != device_id and one != subscription
            }
            by_device = kept | ({device_id: subscription} if subscription else {})
            await self.saved.save(self.saved.value.model_copy(update={"by_device": by_device}))

    async def send(self, device_id: str, tag: str, title: str, text: str) -> bool:
        """Whether the browser maker's service has taken it."""
        from py_vapid import Vapid  # They take a third of a second to import.
        from pywebpush import WebPushException, webpush_async

        subscription = self.saved.value.by_device[device_id]
        is_on_box = self._allows_loopback and subscription.endpoint.startswith("http://127.0.0.1:")
        if len(encoded := text.encode()) > _MOST_BYTES:
            text = f"{encoded[:_MOST_BYTES].decode(errors='ignore')}…"
        try:
            async with outbound(
                subscription.endpoint if is_on_box else None, aiohttp.ClientTimeout(SEND_S)
            ) as http:
                await webpush_async(
                    subscription.model_dump(),
                    json.dumps({"tag": tag, "title": title, "text": text}, ensure_ascii=False),
                    Vapid(self._key()),
                    {"sub": _SENDER},
                    ttl=KEPT_BY_SERVICE_S,
                    timeout=SEND_S,
                    headers={"Urgency": "high"},
                    aiohttp_session=http,
                )
        except WebPushException as error:
            if getattr(error.response, "status", None) in (404, 410):  # The browser has given it up.
                await self.subscribe(device_id, None)
            return False
        except (aiohttp.ClientError, OSError, ValueError):
            return False
        return True

    def _key(self) -> ec.EllipticCurvePrivateKey:
        return ec.derive_private_key(self.saved.value.private_key, ec.SECP256R1())
