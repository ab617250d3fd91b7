from datetime import date

import pytest

from roomtone import backends
from roomtone.openai_models import default_model, shutdown_notice
from roomtone.settings import Settings

KINDS = ("hearing", "voice", "backend")


@pytest.mark.parametrize("url", [None, "wss://api.openai.com/v1", "https://eu.api.openai.com/v1"])
def test_openai_itself_gets_the_successors(url):
    assert [default_model(kind, url) for kind in ("hearing", "backend")] == [
        "gpt-transcribe",
        "gpt-realtime-2.1",
    ]


@pytest.mark.parametrize("url", ["http://box.lan:8000/v1", "https://api.openai.com.example/v1"])
def test_other_servers_keep_the_old_names_with_no_notice(url):
    assert [default_model(kind, url) for kind in KINDS] == ["whisper-1", "tts-1", "gpt-realtime"]
    assert not any(shutdown_notice(kind, None, url, date(2028, 1, 1)) for kind in KINDS)


@pytest.mark.parametrize(("day", "verb"), [(5, "shuts"), (6, "shut")])
def test_the_voice_has_no_successor(day, verb):
    notice = shutdown_notice("voice", None, None, date(2027, 1, day))
    assert notice.startswith(f"OpenAI {verb} down tts-1 on 2027-01-06") and "no successor" in notice


def test_only_an_ending_model_that_the_settings_name_gets_a_notice():
    usual = Settings.model_validate({"ROOMTONE_STT": "openai", "ROOMTONE_BACKEND": "openai:@cedar"})
    assert backends.shutdowns(usual, *KINDS) == []
    named = {"ROOMTONE_STT": "whisper,openai:whisper-1", "ROOMTONE_BACKEND": "openai:gpt-realtime@cedar"}
    hearing, answering = backends.shutdowns(Settings.model_validate(named), *KINDS)
    assert "2027-02-26. Name gpt-transcribe in ROOMTONE_STT" in hearing
    assert "2027-01-20. Name gpt-realtime-2.1 in ROOMTONE_BACKEND" in answering
