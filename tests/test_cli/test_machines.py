"""Joining a real token server from its own machine. tests/test_house/test_cluster.py joins from others."""

import asyncio
import json
from contextlib import aclosing
from datetime import UTC, datetime

import pytest
from livekit import api

from agent.skills.household import Api, Household
from roomtone.errors import SettingsError
from roomtone.settings import Settings
from roomtone.settings_loader import read_settings
from roomtone_cli.machines import join
from roomtone_cli.machines.join import joined
from roomtone_cli.main import run
from tests.support.front_door import FrontDoor
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until
from token_server.network.authority import load_authority

KEY = "a-key-for-workers-of-32-characters"
CHAT = {"stream": True, "messages": [{"role": "user", "content": "Hello"}]}


@pytest.fixture(scope="module")
async def model():
    async with ScriptedModel() as model:
        model.key = "the-models-own-key"
        yield model


@pytest.fixture(scope="module")
async def door(tmp_path_factory, model):
    async with FrontDoor(
        tmp_path_factory.mktemp("box"),
        ROOMTONE_WORKER_KEY=KEY,
        ROOMTONE_LLM_URL=model.url,
        ROOMTONE_LLM_KEY=model.key,
        ROOMTONE_WAKE_WORD="marvin",
    ) as door:
        yield door


def invited_by(door: FrontDoor, **settings: str) -> Settings:
    fingerprint = load_authority(door.settings.data_dir, "127.0.0.1").fingerprint
    invitation = {"ROOMTONE_JOIN": f"{door.https_url}/{fingerprint}", "ROOMTONE_WORKER_KEY": KEY}
    return Settings.model_validate(invitation | settings)


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


async def refusal_of(settings: Settings) -> str:
    with pytest.raises(SettingsError) as refused:
        async with joined(settings):
            pass
    return str(refused.value)


def test_invite_says_how_to_allow_workers_and_then_prints_settings_that_load(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROOMTONE_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("ROOMTONE_HOST", "192.168.1.20")
    assert run(["invite"]) == 2
    (tmp_path / ".env").write_text(capsys.readouterr().err.splitlines()[-1])
    assert run(["invite"]) == 1 and "Start the box first" in capsys.readouterr().err

    fingerprint = load_authority(tmp_path, "192.168.1.20").fingerprint.replace(":", "").lower()
    assert run(["invite", "--json"]) == 0
    settings, _ = read_settings(json.loads(capsys.readouterr().out), tmp_path / "none")
    assert settings.join == f"https://192.168.1.20:8443/{fingerprint}"
    assert settings.secrets == [(tmp_path / ".env").read_text().partition("=")[2]]


def test_with_the_users_own_certificate_invite_names_a_host_that_it_covers(tmp_path, monkeypatch, capsys):
    pair = tmp_path / "theirs.pem"
    pair.write_bytes(load_authority(tmp_path, "127.0.0.1").sign_leaf(["box.lan"], datetime.now(UTC)))
    monkeypatch.chdir(tmp_path)
    own = {"HOST": "192.168.1.20", "WORKER_KEY": "k" * 32, "TLS_CERT": pair, "TLS_KEY": pair}
    for name, value in own.items():
        monkeypatch.setenv(f"ROOMTONE_{name}", str(value))

    assert run(["invite", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["ROOMTONE_JOIN"] == "https://box.lan:8443"


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"ROOMTONE_JOIN": "https://box:8443"}, "ROOMTONE_WORKER_KEY must be too"),
        ({"ROOMTONE_JOIN": "https://box:8443/abc"}, "the whole address"),
        ({"ROOMTONE_JOIN": "http://box:8480"}, "https://"),
        ({"ROOMTONE_WORKER_KEY": "sesame"}, "32 or more"),
        ({"ROOMTONE_REDIS_URL": "redis://:ses/ame@box"}, "percent-encoded"),
    ],
)
def test_a_wrong_setting_is_explained_without_its_secret(typed, complaint, tmp_path):
    with pytest.raises(SettingsError, match=complaint) as refused:
        read_settings(typed, tmp_path / "none")
    assert "ses" not in str(refused.value)


async def test_it_takes_the_boxs_settings_unless_it_has_its_own(door):
    async with joined(invited_by(door, ROOMTONE_PROFILE="standard", ROOMTONE_LLM_URL="llm.lan")) as (
        got,
        choice,
    ):
        assert (got.wake_word, got.profile, choice) == ("marvin", "standard", None)
        async with aclosing(Api(got.server_url, KEY)) as api:
            assert await Household(api, "home", "turn", "key").timers() == []


async def test_the_boxs_model_is_lent_without_its_key_and_dropped_requests_are_dropped(door, model):
    async with joined(invited_by(door)) as (_, choice):
        assert (choice.key, choice.is_local) == (KEY, True)
        url = f"{choice.url}/chat/completions"
        model.will_stream("Good", " day.")
        assert b" day." in (await door.request("POST", url, CHAT, headers=bearer(KEY))).body
        assert await door.refusal("POST", url, CHAT) == (401, "wrong_key")

        model.will_stream("Late.", delay_s=60)
        asking = asyncio.create_task(door.request("POST", url, CHAT, headers=bearer(KEY)))
        await until(lambda: model.open_streams, "the request to reach the model")
        asking.cancel()
        await until(lambda: not model.open_streams, "the model to be let go")


async def test_a_cloud_model_is_not_taken_for_local_behind_the_box(tmp_path):
    box = FrontDoor(tmp_path, ROOMTONE_WORKER_KEY=KEY, ROOMTONE_LLM_URL="https://llm.example.com")
    async with box, joined(invited_by(box)) as (_, choice):
        assert not choice.is_local


async def test_the_key_opens_neither_livekits_admin_api_nor_the_owners_routes(door):
    grants = api.VideoGrants(agent=True, room_join=True, room="home", room_admin=True)
    own_token = api.AccessToken("any", KEY).with_identity("a").with_kind("agent").with_grants(grants).to_jwt()
    for path in ("/worker/livekit/twirp/livekit.RoomService/ListRooms", "/worker/model/api/delete"):
        assert await door.refusal("POST", path, headers=bearer(KEY)) == (404, "not_found")
    assert await door.refusal("GET", "/api/devices", headers=bearer(KEY)) == (401, "wrong_key")
    for token in (own_token, await door.token("home")):
        assert await door.refusal("GET", "/worker/livekit/rtc", headers=bearer(token)) == (401, "bad_token")
    phones = bearer(await door.token("home"))
    assert await door.refusal("GET", "/worker/livekit/agent", headers=phones) == (401, "wrong_key")


async def test_a_wrong_key_and_a_wrong_authority_are_told_apart(door):
    assert "ROOMTONE_WORKER_KEY is not the box's" in await refusal_of(
        invited_by(door, ROOMTONE_WORKER_KEY="x" * 32)
    )
    assert "is not the one in ROOMTONE_JOIN" in await refusal_of(
        invited_by(door, ROOMTONE_JOIN=f"{door.https_url}/{'0' * 64}")
    )
    assert "is not trusted" in await refusal_of(invited_by(door, ROOMTONE_JOIN=door.https_url))


async def test_it_waits_for_a_box_that_is_down_which_by_default_takes_no_workers(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(join, "RETRY_S", 0.02)
    box = FrontDoor(tmp_path)
    box.settings.data_dir.mkdir()
    joining = asyncio.create_task(refusal_of(invited_by(box)))
    await until(lambda: "keeps trying" in caplog.text, "the worker to say that it waits")
    async with box:
        assert "takes no workers" in await joining
        for path in ("/worker/livekit/agent", "/worker/livekit/rtc", "/worker/model/v1/models"):
            assert await box.refusal("GET", path, headers=bearer(KEY)) == (403, "not_joinable")
