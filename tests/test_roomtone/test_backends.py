import importlib.util
import re
import tomllib
from dataclasses import replace

import pytest

from roomtone import backends
from roomtone.rooms import RoomSettings
from roomtone.settings import VARIABLES, Settings
from tests.support.compose import ROOT

KEYS = {"AZURE_SPEECH_KEY": "k", "AZURE_SPEECH_REGION": "r", "OPENAI_API_KEY": "k", "XAI_API_KEY": "k"}


def used(kind, room, **given):
    return [row.id for row in backends.in_use(Settings.model_validate(given), kind, RoomSettings(**room))]


@pytest.mark.parametrize("row", backends.ROWS, ids=lambda row: f"{row.kind}-{row.id}")
def test_each_row_can_be_named_in_its_setting_and_is_in_the_docs(row):
    settings = Settings.model_validate({backends.VARIABLE[row.kind]: row.id})
    assert list(backends.configured(settings, row.kind)) == [row]
    assert set(re.findall(r"[A-Z_]{4,}", " ".join([*row.needs, row.address or ""]))) <= set(VARIABLES)
    if row.implementation:
        assert (ROOT / f"{row.implementation.partition(':')[0].replace('.', '/')}.py").exists()
    if row.extra:
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert row.extra.name in project["optional-dependencies"]
        assert importlib.util.find_spec(row.extra.module)
    assert f"`{backends.VARIABLE[row.kind]}={row.id}" in (ROOT / "docs/backends.md").read_text()


@pytest.mark.parametrize("kind", backends.VARIABLE)
def test_keys_alone_send_nothing_out(kind):
    settings = Settings.model_validate(KEYS)
    (row,) = backends.in_use(settings, kind, RoomSettings())
    assert backends.leaves_lan(row, settings) is None


def test_a_rooms_choice_comes_before_the_boxs_list_if_it_can_be_used():
    assert used("hearing", {"hearing": "azure"}, **KEYS) == ["azure", "whisper"]
    assert used("hearing", {"hearing": "azure"}) == used("hearing", {"hearing": "nonsense"}) == ["whisper"]
    assert used("voice", {"voice": "kokoro:af_heart"}) == ["kokoro", "piper"]


def test_a_room_that_chose_the_lan_never_falls_back_on_a_cloud():
    assert used("hearing", {"hearing": "whisper"}, ROOMTONE_STT="azure,whisper", **KEYS) == ["whisper"]
    assert used("voice", {"voice": "kokoro:af_heart"}, ROOMTONE_TTS="azure,piper", **KEYS) == [
        "kokoro",
        "piper",
    ]


@pytest.mark.parametrize(
    ("url", "leaves"),
    [
        (None, "sound"),
        ("https://speech.example.com", "sound"),
        ("192.168.1.9:8000", None),
        ("nas.local", None),
    ],
)
def test_the_address_decides_whether_a_server_is_on_the_lan(url, leaves):
    settings = Settings.model_validate({"ROOMTONE_STT_URL": url} if url else {})
    assert backends.leaves_lan(backends.find("hearing", "openai"), settings) == leaves


def test_what_a_row_lacks_is_named():
    (problem,) = backends.problems(Settings.model_validate({"ROOMTONE_BACKEND": "gemini,pipeline"}))
    assert "ROOMTONE_BACKEND" in problem and "GOOGLE_API_KEY" in problem
    absent = replace(backends.find("backend", "grok"), extra=backends.Extra("grok", "livekit.plugins.absent"))
    assert "roomtone[grok]" in backends.why_not(absent, Settings.model_validate(KEYS))
    assert "ROOMTONE_TURN_DETECTOR=text" in backends.why_not(
        backends.find("turn_detector", "text"), Settings()
    )
