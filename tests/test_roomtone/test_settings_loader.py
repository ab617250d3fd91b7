import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from roomtone.errors import SettingsError
from roomtone.settings import VARIABLES
from roomtone.settings_loader import inheritance, load_settings, read_settings
from roomtone_cli.config import effective
from tests.cases import load_cases

ROOT = Path(__file__).parents[2]
SECRET = "sk-very-private-0123"


@pytest.fixture
def read(tmp_path):
    def read(content: str | bytes = b"", **environment: str):
        (tmp_path / ".env").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_settings(environment, tmp_path / ".env")

    return read


def refusal(read, *arguments, **environment) -> str:
    with pytest.raises(SettingsError) as raised:
        read(*arguments, **environment)
    return str(raised.value)


@pytest.mark.parametrize("case", load_cases("settings"), ids=lambda case: case["name"])
def test_shared_case(read, case):
    if isinstance(case["expect"], str):
        message = refusal(read, case["env"])
        assert all(word in message for word in case["expect"].removeprefix("message names: ").split(", "))
    else:
        settings, warnings = read(case["env"])
        shown = effective(settings, show_secrets=False)
        assert {name: shown[name] for name in case["expect"]} == case["expect"]
        assert warnings == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(read, encoding, line_end):
    settings, warnings = read(f"ROOMTONE_PORT=9443{line_end}ROOMTONE_ROOMS=Küche{line_end}".encode(encoding))
    assert (settings.port, settings.rooms, warnings) == (9443, ("küche",), [])


@pytest.mark.parametrize("typed", ["“hey sam”", "‘hey sam’", "\u00a0hey\u00a0sam\u200b", "hey sam\t# why"])
def test_what_pasting_adds_is_dropped(read, typed):
    assert read(f"ROOMTONE_WAKE_WORD={typed}")[0].wake_word == "hey sam"


def test_the_environment_wins_and_an_empty_value_means_the_default(read):
    settings, _ = read("ROOMTONE_PORT=1\nROOMTONE_LLM_URL=box", ROOMTONE_PORT='"2"', ROOMTONE_LLM_URL="")
    assert (settings.port, settings.llm_url) == (2, None)


def test_a_dollar_in_a_key_is_kept(read):
    assert read("ROOMTONE_LLM_KEY=a${HOME}b")[0].secrets == ["a${HOME}b"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ROOMTONE_PROT", "ROOMTONE_PORT"),
        ("ROOMTONE_LLM_API_KEY", "ROOMTONE_LLM_KEY"),
        ("ROOMTONE_WAKEWORD", "ROOMTONE_WAKE_WORD"),
        ("roomtone_port", "ROOMTONE_PORT"),
        ("ROMTONE_PROFILE", "ROOMTONE_PROFILE"),
        ("ROOM_TONE_HOST", "ROOMTONE_HOST"),
        ("ROOMTONE_LIVEKIT_URL", "LIVEKIT_URL"),
    ],
)
def test_a_misspelt_name_gets_the_nearest(read, typed, meant):
    for _, warnings in (read(f"{typed}={SECRET}"), read(**{typed: SECRET})):
        assert warnings == [f"{typed} is not a setting, and is ignored. Did you mean {meant}?"]


def test_the_variables_of_other_programs_are_left_alone(read):
    assert read("PORT=x\nROOM_NAME=y\nport=z", ROOT="/", PROMPT="$")[1] == []


@pytest.mark.parametrize(
    "line", ["ROOMTONE_LLM_KEY {}", "ROOMTONE_LLM_KEY: {}", 'ROOMTONE_LLM_KEY="{}', "set ROOMTONE_LLM_KEY={}"]
)
def test_an_unreadable_setting_is_named_by_its_line_and_not_quoted(read, line):
    message = refusal(read, f'# keys\n\n{line.format(SECRET)}\nROOMTONE_WAKE_WORD="sam"')
    assert "Line 3" in message and "ROOMTONE_LLM_KEY=value" in message and SECRET not in message


def test_another_programs_unreadable_line_is_only_a_warning(read):
    settings, [warning] = read(f"{SECRET}\nROOMTONE_PORT=9443")
    assert settings.port == 9443 and "Line 1" in warning and SECRET not in warning


def test_the_later_of_two_lines_wins_with_a_warning(read):
    settings, [warning] = read("ROOMTONE_PORT=1\nROOMTONE_PORT=2")
    assert settings.port == 2 and "ROOMTONE_PORT again" in warning


@pytest.mark.parametrize(
    "line",
    ["ROOMTONE_API_KEY={}é", "ROOMTONE_LLM_URL=http://me:{}@box/v1", "ROOMTONE_LLM_URL=box/v1?api-key={}"],
)
def test_a_refusal_repeats_no_secret(read, line):
    message = refusal(read, line.format(SECRET))
    assert line.split("=")[0] in message and SECRET not in message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("ROOMTONE_PORT=70000\nROOMTONE_ACCESS=closed", ["70000", "65535", "closed", "paired"]),
        ("ROOMTONE_HOST=0.0.0.0", ["ROOMTONE_HOST", "detected"]),
        ("ROOMTONE_HOST=192.168.1.300", ["192.168.1.300"]),
        ("ROOMTONE_HOST=http://box:8443", ["no port"]),
        ("ROOMTONE_PORT=8480", ["ROOMTONE_HTTP_PORT", "8480"]),
        ("ROOMTONE_PORT=7881", ["ROOMTONE_LIVEKIT_PORT", "7881"]),
        ("ROOMTONE_TLS_CERT=a.pem", ["ROOMTONE_TLS_KEY"]),
        ("ROOMTONE_PUBLIC_URL=http://voice.example", ["https://"]),
        ("ROOMTONE_PUBLIC_URL=https://example.org/voice", ["no path"]),
        ("ROOMTONE_LLM_URL=box:80a", ["box:80a", "such as"]),
        ("ROOMTONE_TTS=festival", ["festival", "piper"]),
        ("ROOMTONE_TTS=azure", ["AZURE_SPEECH_KEY"]),
        ("LIVEKIT_URL=wss://livekit.example", ["LIVEKIT_API_SECRET"]),
        (b"{\\rtf1 ROOMTONE_PORT=1}", ["UTF-8"]),
    ],
)
def test_a_wrong_value_is_explained(read, content, words):
    message = refusal(read, content)
    assert [word for word in words if word not in message] == []


def test_addresses_get_one_spelling(read):
    settings, _ = read(ROOMTONE_HOST="LocalHost", ROOMTONE_PUBLIC_URL="Voice.Example:443/")
    assert settings.loopback_only and settings.public_url == "https://voice.example"


def test_notepads_file_is_pointed_out_and_a_folder_is_no_file(tmp_path):
    (tmp_path / ".env.txt").write_text("ROOMTONE_PORT=1")
    assert "Rename it" in read_settings({}, tmp_path / ".env")[1][0]
    (tmp_path / ".env").mkdir()
    assert read_settings({}, tmp_path / ".env")[0].port == 8443


def test_a_child_keeps_the_settings_of_its_parent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})
    Path(".env").write_text("ROOMTONE_PORT=9443\nHF_TOKEN=abc")
    load_settings()
    environment = inheritance()
    Path(".env").write_text("ROOMTONE_PORT=nonsense\nROOMTONE_HTTP_PORT=1")

    child, _ = read_settings(environment)

    assert (child.port, child.http_port, os.environ["HF_TOKEN"]) == (9443, 8480, "abc")


@hypothesis_settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(name=st.sampled_from(VARIABLES), value=st.binary(max_size=12) | st.text(max_size=12).map(str.encode))
def test_no_content_gives_a_traceback(tmp_path_factory, name, value):
    file = tmp_path_factory.getbasetemp() / "any.env"
    file.write_bytes(name.encode() + b"=" + value)
    try:
        json.dumps(effective(read_settings({}, file)[0], show_secrets=False))
    except SettingsError as error:
        assert name in str(error) or "any.env" in str(error)


def test_the_manual_lists_exactly_the_settings_with_their_defaults():
    rows = dict(re.findall(r"^\| `([A-Z_]+)` \| (.*?) ?\|", (ROOT / "docs/settings.md").read_text(), re.M))
    assert sorted(rows) == sorted(VARIABLES)
    stated = {name: default.strip("`") for name, default in rows.items() if re.fullmatch("`[^`]+`", default)}
    assert len(stated) >= 10
    assert (
        read_settings(stated, ROOT / "no.env")[0].model_dump()
        == read_settings({}, ROOT / "no.env")[0].model_dump()
    )
