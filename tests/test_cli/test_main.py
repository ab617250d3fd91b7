import importlib
import inspect
import json
import os
import socket
import subprocess
import sys

import pytest

from roomtone_cli.arguments import COMMANDS
from roomtone_cli.main import run


@pytest.fixture(autouse=True)
def _clean_box(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("ROOMTONE_", "LIVEKIT_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ROOMTONE_DATA_DIR", str(tmp_path / "data"))


@pytest.mark.slow
def test_help_lists_every_command_and_loads_no_speech_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "roomtone_cli", "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert done.returncode == 0 and all(f" {name} " in done.stdout for name in COMMANDS)
    assert "argparse" in loaded
    assert not loaded & {"agent", "ctranslate2", "livekit", "numpy", "onnxruntime", "piper", "rattler"}
    assert not loaded & {"aiohttp", "asyncio", "pydantic"}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_takes_the_arguments_that_its_help_shows(name):
    module, _, arguments = COMMANDS[name]
    function = getattr(importlib.import_module(f"roomtone_cli.{module}"), name)
    shown = {flag.strip("-").replace("-", "_") for flag, _ in arguments}
    assert set(inspect.signature(function).parameters) == shown


@pytest.mark.parametrize("call", [["dance"], ["config", "--loud"], ["pair", "--role", "king"]])
def test_a_wrong_call_exits_with_2(call, capsys):
    assert run(call) == 2
    assert call[-1] in capsys.readouterr().err


def test_a_wrong_setting_exits_with_2(monkeypatch, capsys):
    monkeypatch.setenv("ROOMTONE_PORT", "84a3")
    assert run(["up"]) == 2
    assert capsys.readouterr().err == "roomtone: ROOMTONE_PORT is '84a3': it must be a whole number.\n"


@pytest.mark.parametrize("command", ["pair", "health"])
def test_a_box_that_does_not_run_exits_with_1(command, monkeypatch, capsys):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ROOMTONE_HTTP_PORT", str(silent.getsockname()[1]))
        assert run([command]) == 1
    assert "roomtone up" in capsys.readouterr().err


def test_config_masks_secrets_unless_asked_and_warns_apart_from_the_json(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("ROOMTONE_LLM_KEY", "sk-private")
    monkeypatch.setenv("ROOMTONE_PROT", "1")
    assert run(["config", "--json"]) == 0
    masked = capsys.readouterr()
    assert "sk-private" not in masked.out and "ROOMTONE_PORT?" in masked.err
    assert json.loads(masked.out)["ROOMTONE_PORT"] == 8443

    run(["config", "--json", "--show-secrets"])
    shown = json.loads(capsys.readouterr().out)
    assert shown["ROOMTONE_LLM_KEY"] == "sk-private"
    assert shown["ROOMTONE_API_KEY"] == json.loads((tmp_path / "data/keys.json").read_text())["api_key"]


def test_what_config_prints_can_be_saved_as_an_env_file(capsys, tmp_path):
    (tmp_path / ".env").write_text(
        'ROOMTONE_WAKE_WORD=off\nROOMTONE_ROOMS=a,b\nROOMTONE_LLM_MODEL="gemma #2"'
    )
    run(["config", "--show-secrets"])
    printed = capsys.readouterr().out
    (tmp_path / ".env").write_text(printed)
    run(["config", "--show-secrets"])
    assert capsys.readouterr() == (printed, "")
