"""OpenAI Realtime, Gemini Live and Grok on one local port, each in its own wire protocol.

They think with a scripted model, and hum what it answers. Sound becomes "(1.2 s of sound)".
"""

import os
import ssl
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import certifi
from aiohttp import web

from tests.support.realtime_gemini import GeminiSession
from tests.support.realtime_openai import OpenAISession
from tests.support.realtime_session import KEYS, Script, Session
from token_server.network.authority import load_authority

GEMINI_PATH = "/ws/google.ai.generativelanguage.{version}.GenerativeService.BidiGenerateContent"


class RealtimeServices:
    def __init__(self, llm) -> None:
        self._llm = llm
        self.reset()

    def reset(self) -> None:
        self.script = Script()
        self.sessions: list[Session] = []  # every connection that was accepted
        self._failing: set[str] = set()

    @property
    def settings(self) -> dict[str, str]:
        return {
            "ROOMTONE_REALTIME_URL": f"https://127.0.0.1:{self._runner.addresses[0][1]}",
            "OPENAI_API_KEY": KEYS["openai"],
            "GOOGLE_API_KEY": KEYS["gemini"],
            "XAI_API_KEY": KEYS["grok"],
            "SSL_CERT_FILE": str(Path(self._folder.name) / "trusted.pem"),
            "no_proxy": ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])),
        }

    def fail(self, row_id: str, fails: bool = True) -> None:
        """Drops its connections, and answers new ones with 503."""
        (self._failing.add if fails else self._failing.discard)(row_id)
        for session in self.sessions:
            if fails and session.row_id == row_id:
                session.drop()

    def open_connections(self, row_id: str) -> int:
        return sum(session.is_open for session in self.sessions if session.row_id == row_id)

    async def __aenter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(prefix="roomtone-realtime-")
        app = web.Application()
        app.add_routes([web.get("/realtime", self._serve), web.get(GEMINI_PATH, self._serve)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.05, access_log=None)
        await self._runner.setup()
        # Google's SDK takes nothing but wss.
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=_tls(Path(self._folder.name))).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()
        self._folder.cleanup()

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        is_grok = request.query.get("model", "").startswith("grok")
        row_id = "gemini" if "version" in request.match_info else "grok" if is_grok else "openai"
        if row_id in self._failing:
            raise web.HTTPServiceUnavailable
        kind = GeminiSession if row_id == "gemini" else OpenAISession
        session = kind(row_id, request, self._llm.url, self.script)
        self.sessions.append(session)
        return await session.serve()


def _tls(folder: Path) -> ssl.SSLContext:
    authority = load_authority(folder, "127.0.0.1")
    (folder / "leaf.pem").write_bytes(authority.sign_leaf(["127.0.0.1"], datetime.now(UTC)))
    usual = Path(os.environ.get("SSL_CERT_FILE") or certifi.where()).read_bytes()
    (folder / "trusted.pem").write_bytes(authority.public_pem + usual)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(folder / "leaf.pem")
    return context
