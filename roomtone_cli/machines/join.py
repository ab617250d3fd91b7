"""Joins this machine's worker to the box that ROOMTONE_JOIN names."""

import asyncio
import hashlib
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

import aiohttp
from yarl import URL

from roomtone import link
from roomtone.errors import SettingsError
from roomtone.model_choice import ModelChoice
from roomtone.settings import LOOPBACK, Settings
from roomtone_cli.machines.tunnel import tunnel_to

log = logging.getLogger(__name__)

RETRY_S = 1.0
FOLLOW_S = 10.0
_TIMEOUT = aiohttp.ClientTimeout(total=5)
_INVITE_AGAIN = "Run `roomtone invite` on the box, and use the command that it prints."


class _NotYet(Exception):
    pass


@asynccontextmanager
async def joined(settings: Settings) -> AsyncIterator[tuple[Settings, ModelChoice | None]]:
    """Waits for the box. Gives settings that lead to it, and its model unless this machine has its own."""
    assert settings.join and settings.worker_key
    box, key = URL(settings.join), settings.worker_key.get_secret_value()
    borrows_model = not (settings.llm_url or settings.ollama_url)
    tls, terms = await _wait_for_terms(box, key, borrows_model)
    log.info("joined the box at %s", box.origin())
    if terms.version != version("roomtone"):
        log.warning("The box runs roomtone %s. Install that version here too.", terms.version)
    async with tunnel_to(str(box.host), int(box.port or 0), tls) as port:
        from_box = terms.settings.model_dump(exclude=settings.model_fields_set)
        way_there = {
            "http_port": port,
            "livekit_url": f"ws://{LOOPBACK}:{port}{link.LIVEKIT_PATH}",
            "livekit_api_secret": settings.worker_key,
        }
        choice, following = None, None
        if borrows_model and terms.model:
            choice = _as_choice(terms.model, f"http://{LOOPBACK}:{port}{link.MODEL_PATH}/v1", key)
            following = asyncio.create_task(_follow_model(choice, box, key, tls))
        try:
            yield settings.model_copy(update=from_box | way_there), choice
        finally:
            if following:
                following.cancel()


def _as_choice(model: link.BoxModel, url: str, key: str) -> ModelChoice:
    return ModelChoice(url, model.name, key, model.notice, leads_off_lan=not model.local, speed=model.speed)


async def _follow_model(choice: ModelChoice, box: URL, key: str, tls: ssl.SSLContext) -> None:
    """The box changes from a fallback by itself, and asking for the old model would push the new one out."""
    async with aiohttp.ClientSession(box.origin(), timeout=_TIMEOUT) as http:
        while choice.current.notice:
            await asyncio.sleep(FOLLOW_S)
            with suppress(aiohttp.ClientError, TimeoutError, _NotYet, SettingsError):
                # Where words go was settled when this worker joined.
                if (model := (await _terms(http, box, key, tls)).model) and model.local == choice.is_local:
                    choice.give_way_to(_as_choice(model, choice.url, key))


async def _wait_for_terms(box: URL, key: str, needs_model: bool) -> tuple[ssl.SSLContext, link.Terms]:
    told = None
    async with aiohttp.ClientSession(box.origin(), timeout=_TIMEOUT) as http:
        while True:
            try:
                tls = await _pinned(http, box) if box.name else ssl.create_default_context()
                terms = await _terms(http, box, key, tls)
                if terms.model or not needs_model:
                    return tls, terms
                problem = "The box has no language model yet. Start its own worker, or set ROOMTONE_LLM_URL."
            except aiohttp.ClientConnectorCertificateError as error:
                cause = getattr(error.certificate_error, "verify_message", "it cannot be verified")
                raise SettingsError(
                    f"The certificate of {box.origin()} is not trusted ({cause}), so nothing was sent. "
                    f"Check this machine's clock. {_INVITE_AGAIN}"
                ) from None
            except (aiohttp.ClientError, TimeoutError, _NotYet):
                problem = f"roomtone does not answer at {box.origin()}. Check that it runs there."
            if problem != told:
                log.warning("%s This worker keeps trying.", problem)
                told = problem
            await asyncio.sleep(RETRY_S)


async def _pinned(http: aiohttp.ClientSession, box: URL) -> ssl.SSLContext:
    """Trusts the authority with the fingerprint in the address, and no other."""
    async with http.get("/ca.crt", ssl=False, allow_redirects=False) as answer:
        pem = await answer.text(errors="replace")
    try:
        authority = ssl.PEM_cert_to_DER_cert(pem)
    except ValueError:
        raise _another_program(box) from None
    if hashlib.sha256(authority).hexdigest() != box.name:
        raise SettingsError(
            f"The certificate authority at {box.origin()} is not the one in ROOMTONE_JOIN, "
            f"so nothing was sent. {_INVITE_AGAIN}"
        )
    return ssl.create_default_context(cadata=authority)


async def _terms(http: aiohttp.ClientSession, box: URL, key: str, tls: ssl.SSLContext) -> link.Terms:
    headers = {"Authorization": f"Bearer {key}"}
    async with http.get("/worker/terms", headers=headers, ssl=tls, allow_redirects=False) as answer:
        if answer.status == 429 or answer.status >= 500:
            raise _NotYet
        try:
            body = await answer.json(content_type=None)
            if answer.status in (401, 403):
                raise SettingsError(body["error"]["message"])
            return link.Terms.model_validate(body)
        except (ValueError, KeyError, TypeError):
            raise _another_program(box) from None


def _another_program(box: URL) -> SettingsError:
    return SettingsError(f"What answers at {box.origin()} is not this version of roomtone. {_INVITE_AGAIN}")
