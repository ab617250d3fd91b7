"""A webhook for Apprise, and a push service with the browser behind it, which checks and decrypts."""

import base64
import json
import os
from typing import Self

import http_ece
import jwt
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec


def _base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Receiver:
    def __init__(self) -> None:
        self.hooks: list[tuple[str, str]] = []  # title and text
        self.pushes: list[tuple[str, str]] = []
        self.senders: set[str] = set()  # the keys that have signed a push
        self.status = 201
        self.refused = 0
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.router.add_post("/{kind}", self._take)
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._host = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.address = f"json://{self._host}/hook"
        point = self._key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": _base64(point), "auth": _base64(self._auth)}
        self.subscription = {"endpoint": f"http://{self._host}/push", "keys": keys}
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def _take(self, request: web.Request) -> web.Response:
        if self.status >= 400:
            self.refused += 1
        elif request.match_info["kind"] == "hook":
            sent = await request.json()
            self.hooks.append((sent["title"], sent["message"]))
        else:
            proof = dict(
                part.strip().split("=")
                for part in request.headers["Authorization"].removeprefix("vapid ").split(",")
            )
            sender = ec.EllipticCurvePublicKey.from_encoded_point(
                ec.SECP256R1(), base64.urlsafe_b64decode(f"{proof['k']}=")
            )
            jwt.decode(proof["t"], sender, ["ES256"], audience=f"http://{self._host}")
            sent = json.loads(
                http_ece.decrypt(await request.read(), private_key=self._key, auth_secret=self._auth)
            )
            self.senders.add(proof["k"])
            self.pushes.append((sent["title"], sent["text"]))
        return web.Response(status=self.status)
