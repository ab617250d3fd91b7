"""Whatever is sent, the answer is a success or a 4xx that says why. The generator is seeded."""

import asyncio
import base64
import io
import json
import logging
import random
from urllib.parse import quote

import pytest
from PIL import Image

from tests.support.front_door import API_KEY, OWNER, FrontDoor
from token_server import limits
from token_server.app import API, SELF_GUARDED
from token_server.images import check_image
from token_server.limits import Rate
from token_server.openapi.operations import OPERATIONS
from token_server.refusal import Refusal

FIELDS = sorted({name for one in OPERATIONS.values() if one.takes for name in one.takes.model_fields})
ODD = "aZ9-_./\\%?#\"'<{ éßİǅ厨😀٣²\0\n\x7f\x85\u0301\u200b\u202e\u2028\ud800\udfff\ufeff\uffff"
NUMBERS = [0, -1, 1.5, 10**30, 1e308, float("nan"), float("inf")]
TIMES = ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2030-01-01T07:00:00", 10**12, -(10**12)]
PLAIN = [None, True, "", " ", "home", "owner", "en", "push", "alarm", "azure", *NUMBERS, *TIMES]
SOUND_BODIES = {
    "token": {"room_name": "home"},
    "pair": {"code": "x", "name": "Ada", "stays": True},
    "ask": {"text": "Why?", "image": None},
    "download_voice": {"voice": "a:b"},
    "set_timer": {"seconds": 600, "due": None, "label": "tea"},
    "change_timer": {"add_seconds": 60, "due": None},
    "change_item": {"text": "tea", "done": True},
    **{name: {"text": "Hello"} for name in ("say", "announce", "add_context", "add_item", "remember")},
}
# With no LiveKit and no worker, a request that is in order may meet these.
ABSENT = {"no_worker", "livekit_down"}


def odd_text(chance: random.Random) -> str:
    return "".join(chance.choices(ODD, k=chance.choice([1, 1, 2, 5, 70])))


def odd_value(chance: random.Random, depth: int = 0) -> object:
    kind = chance.randrange(8 if depth < 2 else 6)
    if kind == 6:
        return [odd_value(chance, depth + 1)]
    if kind == 7:
        return {odd_text(chance): odd_value(chance, depth + 1)}
    return chance.choice(PLAIN) if kind < 3 else odd_text(chance)


def odd_body(chance: random.Random, route: str) -> bytes:
    if not (operation := OPERATIONS.get(route)):  # The workers' routes are not in the document.
        return json.dumps(odd_value(chance)).encode()
    sound = SOUND_BODIES.get(operation.name, {})
    fields = list(operation.takes.model_fields) if operation.takes and chance.random() < 0.8 else FIELDS
    spoilt = chance.sample(fields, min(len(fields), chance.choice([0, 1, 1, 1, 2, 20])))
    body = json.dumps(sound | {name: odd_value(chance) for name in spoilt}).encode()
    broken = [
        body[: chance.randrange(len(body))],
        chance.randbytes(20),
        b"[" * 5000,
        body.decode().encode("utf-16"),
    ]
    return chance.choice([body] * 10 + broken + [json.dumps(odd_value(chance)).encode()])


def in_url(text: str) -> str:
    return quote(text, safe="", errors="surrogatepass")


@pytest.fixture
async def patient_door(tmp_path, monkeypatch):
    """No rate limit hides a route from the test, and a question does not wait for an agent."""
    for name in ("REQUESTS", "WRONG_CODES", "WRONG_CODES_FROM_ALL"):
        monkeypatch.setattr(limits, name, Rate(burst=10**6, per_s=1))
    monkeypatch.setattr("token_server.turns.AGENT_WAIT_S", 0.02)
    async with FrontDoor(tmp_path, ROOMTONE_ACCESS="open") as door:
        yield door


@pytest.mark.parametrize(("seed", "rounds"), [(1, 5), pytest.param(2, 60, marks=pytest.mark.slow)])
async def test_odd_requests_never_cause_a_server_error(patient_door, seed, rounds):
    chance = random.Random(seed)
    statuses, made = set(), {}
    routes = [
        route for route in (*API, *SELF_GUARDED) if route[1] != "/api/openapi.json"
    ]  # It reads nothing.
    for method, template, *_ in routes * rounds:
        room = "home" if chance.random() < 0.6 else in_url(odd_text(chance))
        name = chance.choice(["after", "before", "limit", "last", "types", "access_token", "identity"])
        value = chance.choice([odd_text(chance), "9" * chance.randrange(1, 25), "-1"])
        known = made.get(template) if chance.random() < 0.7 else None
        path = known or template.format(room=room, list=room, id=in_url(odd_text(chance)))
        path += f"?{name}={in_url(value)}"
        body = None if method == "GET" else odd_body(chance, f"{method} {template}")

        response = await patient_door.request(method, path, body)

        statuses.add(response.status)
        if method == "POST" and response.status == 200 and "id" in response.json:
            made[f"{template}/{{id}}"] = f"{path.partition('?')[0]}/{response.json['id']}"
        if response.status >= 400:
            error = response.json["error"]
            assert error["message"]
            assert response.status < 500 or error["code"] in ABSENT, (method, path, body, error)
    assert {200, 400, 401, 404} <= statuses


async def raw(door: FrontDoor, request: bytes) -> int:
    reader, writer = await asyncio.open_connection("127.0.0.1", door.settings.http_port)
    writer.write(request)
    status = int((await asyncio.wait_for(reader.readline(), 10)).split()[1])
    writer.close()
    return status


async def test_odd_headers_cause_no_server_error_and_no_key_in_the_log(patient_door, caplog):
    caplog.set_level(logging.INFO)
    chance = random.Random(3)
    starts = [b"Host: ", b"Origin: ", b"Cookie: roomtone=", b"Cookie: roomtone=guest-", b"X-Forwarded-For: "]
    starts += [
        b"Authorization: Bearer ",
        f"Authorization: Bearer {API_KEY}".encode(),
        b"Content-Encoding: gzip\r\nA: ",
    ]
    for start in starts * 20:
        junk = chance.choice([chance.randbytes(6), odd_text(chance).encode(errors="surrogatepass")])
        line = chance.choice(
            [b"GET /api/me", b"POST /api/token", b"GET /rtc/validate", b"GET /worker/control"]
        )
        host = b"" if start == b"Host: " else b"Host: 127.0.0.1\r\n"
        request = line + b" HTTP/1.1\r\n" + host + start + junk + b"\r\nContent-Length: 2\r\n\r\n{}"
        assert await raw(patient_door, request) < 500, request
    assert API_KEY not in caplog.text
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_a_body_past_the_limit_is_refused_however_it_is_sent(door):
    head = f"POST /api/token HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: {OWNER['Authorization']}\r\n"
    assert await raw(door, f"{head}Content-Length: 9999999999\r\n\r\n".encode()) == 413
    chunk = b" " * (limits.BODY_BYTES + 1)
    assert (
        await raw(door, f"{head}Transfer-Encoding: chunked\r\n\r\n{len(chunk):x}\r\n".encode() + chunk) == 413
    )


@pytest.mark.parametrize(
    ("method", "route", "body", "names"),
    [
        ("POST", "/say", {"text": "a" * (limits.TEXT_CHARS + 1)}, "at most 4000"),
        ("POST", "/ask", {"text": " \u200b"}, "empty"),
        ("POST", "/ask", {"text": 5}, "text"),
        ("POST", "/ask", {"text": "hi", "image": "https://example.org/a.png"}, "data URL"),
        ("PATCH", "", {"rate": "1.5"}, "rate"),
        ("PATCH", "", {"rate": 9}, "rate"),
        ("PATCH", "", {"voise": "a"}, "voise"),
        ("PATCH", "", {"backend": "nonesuch"}, "one of pipeline"),
        ("PATCH", "", {"hearing": "azure"}, "AZURE_SPEECH_KEY"),
        ("PATCH", "", {"turn_detector": "whisper"}, "one of audio"),
        ("GET", "/events?after=-1", None, "after"),
        ("GET", "/events?types=herd", None, "heard"),
        ("POST", "/timers", {"label": "tea"}, "either seconds or due"),
        ("POST", "/timers", {"seconds": 0}, "seconds"),
        ("POST", "/timers", {"due": "2030-01-01T07:00:00"}, "timezone"),
        ("POST", "/timers", {"due": "0001-01-01T00:00:00+23:59"}, "has passed"),
        ("POST", "/timers", {"due": "9999-12-31T23:59:59-23:59"}, "two years"),
        ("PATCH", "/timers/1", {"seconds": 5, "add_seconds": 5}, "only one"),
    ],
)
async def test_a_refusal_names_what_is_wrong(door, method, route, body, names):
    response = await door.request(method, f"/api/rooms/home{route}", body)
    assert response.status == 400
    assert names in response.json["error"]["message"]


def picture(size: tuple[int, int], kind: str = "PNG", padding: int = 0) -> str:
    file = io.BytesIO()
    Image.new("1" if kind == "PNG" else "RGB", size).save(file, kind)
    return "data:image/png;base64," + base64.b64encode(file.getvalue() + bytes(padding)).decode()


def test_a_picture_must_be_one_and_of_a_sane_size(monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 100)
    check_image(picture((10, 10)))
    for data_url, status in (
        (picture((11, 10)), 413),
        (picture((4, 4), padding=limits.IMAGE_BYTES), 413),
        (picture((4, 4), "BMP"), 400),
        (picture((4, 4))[:40], 400),
        ("data:image/png;base64,é", 400),
    ):
        with pytest.raises(Refusal) as refused:
            check_image(data_url)
        assert refused.value.status == status
