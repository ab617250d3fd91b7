"""The checks that need no running box, each with the thing that it checks broken."""

import socket
from datetime import UTC, datetime, timedelta

import pytest

from agent.llm.dialect import forget_lessons
from roomtone.errors import SetupError
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings
from roomtone_cli.doctor import certificate, machine, model, network, services
from roomtone_cli.doctor.examination import examine
from tests.support.azure_voice import AzureVoice
from tests.support.house import free_ports
from tests.support.scripted_model import ScriptedModel, images_in
from tests.support.speech_server import SpeechServer
from token_server.network.authority import CA_FILE, load_authority
from token_server.store.database import STORE_FILE, Database


@pytest.fixture
def settings(tmp_path):
    port = free_ports(5)
    return Settings(data_dir=tmp_path, host="127.0.0.1", port=port, http_port=port + 1, livekit_port=port + 2)


async def test_a_wrong_setting_fails_and_a_misspelt_one_warns(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROOMTONE_PROT", "1")
    finding = await anext(examine())
    assert finding.status == "warning" and "ROOMTONE_PORT" in finding.detail

    monkeypatch.setenv("ROOMTONE_PORT", "eighty")
    [finding] = [finding async for finding in examine()]
    assert finding.status == "failed" and "eighty" in finding.detail


def test_a_data_folder_that_cannot_be_written_to(settings, tmp_path):
    assert machine.disk(settings).status != "failed"
    (tmp_path / "file").touch()
    finding = machine.disk(settings.model_copy(update={"data_dir": tmp_path / "file" / "data"}))
    assert finding.status == "failed" and "ROOMTONE_DATA_DIR" in finding.remedy


async def test_a_damaged_store(settings):
    async with Database(settings.data_dir / STORE_FILE):
        assert machine.store(settings).status == "ok"
    (settings.data_dir / STORE_FILE).write_bytes(b"not a database" * 100)
    finding = machine.store(settings)
    assert finding.status == "failed" and "roomtone restore" in finding.remedy


async def test_a_port_that_another_program_holds(settings):
    assert (await network.ports(settings, running=False, livekit_running=False)).status == "ok"
    with socket.create_server(("127.0.0.1", settings.port)):
        finding = await network.ports(settings, running=False, livekit_running=False)
    assert finding.status == "failed" and "ROOMTONE_PORT" in finding.remedy


async def test_a_running_box_that_listens_elsewhere(settings):
    finding = await network.ports(settings, running=True, livekit_running=True)
    assert finding.status == "failed" and "ROOMTONE_PORT" in finding.remedy


@pytest.mark.parametrize(("host", "says"), [("127.0.0.1", "no network"), ("box.lan", "does not resolve")])
async def test_a_box_that_no_phone_could_find(monkeypatch, host, says):
    def unknown(*_):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    monkeypatch.setattr(network, "lan_address", lambda _: host)
    finding = await network.address(Settings(), running=False)
    assert finding.status == "failed" and says in finding.detail and "ROOMTONE_HOST" in finding.remedy


async def test_a_damaged_authority_or_a_host_that_it_cannot_vouch_for(settings):
    load_authority(settings.data_dir, "127.0.0.1")
    assert (await certificate.check(settings, None)).status == "ok"
    finding = await certificate.check(settings.model_copy(update={"host": "box.example"}), None)
    assert finding.status == "failed" and "ROOMTONE_TLS_CERT" in finding.remedy

    (settings.data_dir / CA_FILE).write_text("damaged")
    with pytest.raises(SetupError, match="roomtone restore"):
        await certificate.check(settings, None)


@pytest.mark.parametrize(
    ("age_days", "right_key", "status"),
    [(0, True, "ok"), (360, True, "warning"), (400, True, "failed"), (0, False, "failed")],
)
async def test_the_users_own_certificate(settings, tmp_path, age_days, right_key, status):
    authority, pem = load_authority(tmp_path, "127.0.0.1"), tmp_path / "own.pem"
    pem.write_bytes(authority.sign_leaf(["box.lan"], datetime.now(UTC) - timedelta(days=age_days)))
    own = settings.model_copy(update={"tls_cert": pem, "tls_key": pem if right_key else tmp_path / CA_FILE})
    assert (await certificate.check(own, None)).status == status


async def test_a_wrong_key_or_voice_and_a_missing_key_are_each_named_once():
    async with AzureVoice() as azure, SpeechServer() as server:
        given = {"ROOMTONE_STT": "openai", "ROOMTONE_TTS": "azure,piper", **azure.settings, **server.settings}
        assert (await services.check(Settings.model_validate(given), [])).status == "ok"
        given |= {
            "ROOMTONE_STT_KEY": "wrong",
            "ROOMTONE_TTS": "azure:en-US-Nobody",
            "ROOMTONE_BACKEND": "grok",
        }
        finding = await services.check(Settings.model_validate(given), told := [])
    assert finding.status == "failed" and "en-US-Nobody" in finding.detail
    assert "ROOMTONE_STT_KEY" in finding.remedy and "XAI_API_KEY" in finding.detail

    assert services.worker_warnings(told, told).status == "ok"
    finding = services.worker_warnings([*told, "A plug-in does not load."], told)
    assert (finding.status, finding.detail) == ("warning", "A plug-in does not load.")


def refuses(message, status=400):
    return {"status": status, "body": {"error": {"message": message}}}


def capable(body):
    if "tools" in body:
        return {"deltas": [{"tool_calls": [{"function": {"name": "read_thermometer"}}]}]}
    return {"deltas": [{"content": "Green." if images_in(body) else "Four."}]}


async def troubles(server, name="scripted", key=None):
    forget_lessons()
    findings = [finding async for finding in model.examine_model(ModelChoice(server.url, name, key), "")]
    assert all(finding.remedy for finding in findings if finding.status in ("failed", "warning"))
    return {finding.name: finding.status for finding in findings if finding.status != "ok"}


@pytest.mark.parametrize(
    ("quirk", "expected"),
    [
        (lambda body: None, {}),
        (lambda body: "tools" in body and refuses("it does not support tools"), {"tools": "warning"}),
        (lambda body: "tools" in body and {"deltas": [{"content": "It is warm."}]}, {"tools": "warning"}),
        (lambda body: images_in(body) and refuses("image input is not supported"), {"vision": "warning"}),
        (lambda body: images_in(body) and {"deltas": [{"content": "Red."}]}, {"vision": "warning"}),
        (
            lambda body: {"deltas": [{"reasoning_content": "Hm."}, *capable(body)["deltas"]]},
            {"thinking_off": "failed"},
        ),
        (
            lambda body: {"deltas": [{"content": "<think>Let me see.</think>"}, *capable(body)["deltas"]]},
            {"thinking_off": "failed"},
        ),
        (lambda body: {"deltas": [{"content": "<think>\n\n</think>"}, *capable(body)["deltas"]]}, {}),
        (lambda body: refuses("out of memory", 500), {"first_token": "failed", "thinking_off": "skipped"}),
    ],
)
async def test_each_fault_of_the_model_shows_in_its_own_check(monkeypatch, quirk, expected):
    monkeypatch.setattr(model, "SLOW_FIRST_TOKEN_S", 60)
    async with ScriptedModel() as server:
        server.quirk = lambda body: quirk(body) or capable(body)
        assert await troubles(server) == expected


async def test_a_slow_first_token(monkeypatch):
    monkeypatch.setattr(model, "SLOW_FIRST_TOKEN_S", 0.01)
    async with ScriptedModel() as server:
        server.quirk = lambda body: capable(body) | {"delay_s": 0.02}
        assert await troubles(server) == {"first_token": "warning"}


async def test_a_model_that_is_misnamed_locked_or_away():
    async with ScriptedModel() as server:
        assert await troubles(server, name="scirpted") == {"model_name": "failed"}
        server.key = "right"
        assert await troubles(server, key="wrong") == {"model_server": "failed"}
    assert await troubles(server) == {"model_server": "failed"}
