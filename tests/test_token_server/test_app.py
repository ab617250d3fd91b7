"""The checks that come before any route, and the files that are served."""

import asyncio
import gzip
import json

import jwt
import pytest

from roomtone.identity import link_token
from tests.support.front_door import OWNER, FrontDoor
from token_server import limits
from token_server.app import API
from token_server.limits import Rate, RateLimiter
from token_server.web_files import load_web_files

OWNERS_ONLY = {
    ("GET", "/api/setup"),
    ("PATCH", "/api/setup/{id}"),
    ("POST", "/api/setup/trials"),
    ("POST", "/api/keys"),
    ("PATCH", "/api/devices/{id}"),  # but for their own
    ("GET", "/metrics"),
    ("GET", "/api/devices"),
    ("DELETE", "/api/devices/{id}"),
    ("POST", "/api/pairing-codes"),
    ("DELETE", "/api/rooms/{room}"),
}


async def test_no_route_of_the_api_answers_a_stranger_even_on_loopback(door):
    for method, path, _, _ in API:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": "roomtone=guest-1234"}):
            status, _ = await door.refusal(
                method, path.format(room="home", id="1", list="a"), headers=headers
            )
            assert status == 401, (method, path, headers)


async def test_a_member_is_refused_exactly_what_is_the_owners(door):
    member = await door.pair("member")
    refused = {
        (method, path)
        for method, path, _, _ in API
        if (await door.request(method, path.format(room="den", id="1", list="a"), headers=member)).status
        == 403
    }
    assert refused == OWNERS_ONLY | {("POST", "/api/home/actions")}  # That one is the assistant's alone.


@pytest.mark.parametrize(
    "path", ["/twirp/livekit.RoomService/ListRooms", "/agent", "/rtc/v2", "/rtc/%2e%2e/agent"]
)
async def test_livekits_other_routes_are_not_there(door, path):
    assert await door.refusal("GET", path) == (404, "not_found")
    assert await door.refusal("POST", path) == (404, "not_found")


@pytest.mark.parametrize(
    "host", ["evil.example", "127.0.0.1.evil.example:80", "evil.example@127.0.0.1", "10.9.8.7"]
)
async def test_a_name_that_is_not_the_boxs_is_refused(door, host):
    for path in ("/healthz", "/api/rooms", "/ca.crt"):
        assert await door.refusal("GET", path, headers={**OWNER, "Host": host}) == (421, "wrong_host")


async def test_only_the_boxs_own_page_may_call_and_there_is_no_cors(door):
    device = await door.pair()
    for foreign in (
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        for path in ("/api/rooms", "/rtc/validate"):
            assert await door.refusal("GET", path, headers=device | foreign) == (403, "wrong_origin")
    own = await door.request("GET", "/api/rooms", headers=device | {"Origin": door.url})
    preflight = await door.request("OPTIONS", "/api/token", headers={"Origin": "https://evil.example"})
    assert (own.status, preflight.status) == (200, 405)
    assert not [
        name for name in [*own.headers, *preflight.headers] if name.lower().startswith("access-control")
    ]


async def test_a_token_is_fresh_short_lived_and_for_one_room(door):
    asked = {"room_name": " Front  Hall ", "participant_name": "Ada", "participant_identity": "agent-1"}
    first, second = [await door.api("POST", "/api/token", asked) for _ in range(2)]
    claims, other = (
        jwt.decode(one["participant_token"], door.keys.livekit_secret, ["HS256"]) for one in (first, second)
    )
    assert first["server_url"] == door.url.replace("http", "ws")
    assert claims["sub"] != other["sub"]
    assert "agent" not in claims["sub"]
    assert claims["exp"] - claims["nbf"] <= 121
    assert (claims["name"], claims["kind"], claims["video"]["room"]) == ("Ada", "standard", "front-hall")
    granted = {name for name, value in claims["video"].items() if value is True}
    assert granted == {"roomJoin", "canPublish", "canSubscribe", "canPublishData"}


async def test_nobody_is_given_the_assistants_name(door):
    token = await door.token("home", "ＪＵＮＩＰＥＲ\u200b")
    assert jwt.decode(token, options={"verify_signature": False})["name"].endswith("(person)")


async def test_signalling_takes_only_a_persons_token_from_this_box(door):
    token, secret = await door.token("home"), door.keys.livekit_secret
    claims = jwt.decode(token, secret, ["HS256"])

    async def verdict(token, more=""):
        return await door.refusal("GET", f"/rtc/v1/validate?access_token={token}{more}", headers={})

    assert await verdict(token) == (503, "livekit_down")  # It got through.
    assert await verdict(token, "&publish=x") == (403, "forbidden")
    for wrong in (
        "",
        jwt.encode(claims, "another secret of a plausible length", "HS256"),
        jwt.encode(claims, None, "none"),
        jwt.encode(claims | {"exp": claims["nbf"] - 60}, secret, "HS256"),
        jwt.encode(claims | {"kind": "agent"}, secret, "HS256"),
        jwt.encode(claims | {"sub": "agent-1"}, secret, "HS256"),
        link_token(secret),
    ):
        assert await verdict(wrong) == (401, "bad_token")


async def test_a_phones_token_or_the_key_does_not_open_a_workers_socket(door):
    for headers in ({}, OWNER, {"Authorization": f"Bearer {await door.token('home')}"}):
        for path in ("/worker/control", "/worker/rooms/home?identity=a"):
            assert await door.refusal("GET", path, headers=headers) == (401, "wrong_key")


async def test_behind_a_reverse_proxy_links_tokens_and_cookies_use_its_origin(tmp_path):
    async with FrontDoor(tmp_path, ROOMTONE_PUBLIC_URL="https://voice.example.org") as door:
        proxied = {"X-Forwarded-For": "192.168.1.9", "Origin": "https://voice.example.org"}
        made = await door.api("POST", "/api/pairing-codes")
        assert made["url"].startswith("https://voice.example.org/#")
        body = {"code": made["code"], "name": "Ada"}
        paired = await door.request(
            "POST", "/api/pair", body, headers=proxied | {"Host": "voice.example.org"}
        )
        assert paired.headers["Set-Cookie"].startswith("__Host-")
        grant = await door.api("POST", "/api/token", {"room_name": "home"}, headers=OWNER | proxied)
        assert grant["server_url"] == "wss://voice.example.org"

        for _ in range(limits.WRONG_CODES.burst + 1):
            guess = await door.request("POST", "/api/pair", body, headers=proxied)
        neighbour = await door.request("POST", "/api/pair", body, headers={"X-Forwarded-For": "192.168.1.7"})
        assert (guess.status, neighbour.status) == (429, 403)


async def test_a_flood_is_refused_without_harm_to_others(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS", Rate(burst=10, per_s=0.01))
    async with FrontDoor(tmp_path) as door:
        device = await door.pair()
        answers = await asyncio.gather(
            *(door.request("GET", "/api/rooms", headers=device) for _ in range(15))
        )
        assert sorted(answer.status for answer in answers) == [200] * 10 + [429] * 5
        assert await door.api("GET", "/api/rooms")


def test_an_allowance_comes_back_with_time_up_to_its_burst():
    limiter = RateLimiter(Rate(burst=2, per_s=0.5))
    assert [limiter.take("a", 0) for _ in range(3)] == [0, 0, 2]
    assert limiter.take("a", 2) == 0
    assert [limiter.take("a", 1000) for _ in range(3)] == [0, 0, 2]


async def test_the_page_comes_compressed_with_a_strict_policy_and_is_revalidated(door):
    page = await door.request("GET", "/", headers={"Accept-Encoding": "gzip"}, auto_decompress=False)
    plain = await door.request("GET", "/", headers={"Accept-Encoding": "gzip;q=0"}, auto_decompress=False)
    assert gzip.decompress(page.body) == plain.body
    assert page.headers["Cache-Control"] == "no-cache"
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert "*" not in policy
    assert (await door.request("GET", "/", headers={"If-None-Match": page.headers["ETag"]})).status == 304


async def test_only_the_trust_guide_may_reach_the_https_origin(door):
    assert (await door.api("GET", "/trust.json", headers={}))["https_origin"] == door.https_url
    for path, reaches in (("/trust.html", True), ("/", False)):
        policy = (await door.request("GET", path)).headers["Content-Security-Policy"]
        assert (door.https_url in policy) is reaches


@pytest.mark.parametrize(
    "path", ["/..%2fpyproject.toml", "/%2e%2e/README.md", "/js/", "/ca.pem", "/keys.json"]
)
async def test_nothing_outside_the_web_folder_is_served(door, path):
    assert (await door.request("GET", path)).status == 404


def test_any_change_to_the_page_changes_the_service_worker(tmp_path):
    (tmp_path / "sw.js").write_text('["__VERSION__", __FILES__]')
    (tmp_path / "a.css").write_text("a {}")
    (tmp_path / ".secret.txt").write_text("no")
    (tmp_path / "tool.py").write_text("no")
    version, files = json.loads(load_web_files(tmp_path)["/sw.js"].body)
    assert files == ["/", "/a.css"]

    (tmp_path / "a.css").write_text("b {}")
    assert json.loads(load_web_files(tmp_path)["/sw.js"].body)[0] != version
