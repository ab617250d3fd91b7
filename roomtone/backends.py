"""Every way to hear, speak, end a turn and answer: one row each. docs/backends.md describes them."""

from __future__ import annotations

import importlib
import importlib.util
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, Literal

from roomtone.model_choice import ModelChoice
from roomtone.openai_models import shutdown_notice
from roomtone.rooms import RoomSettings

if TYPE_CHECKING:  # The settings take the names that they allow from this table.
    from roomtone.settings import Settings

Kind = Literal["backend", "hearing", "voice", "turn_detector"]
Payload = Literal["sound", "words"]

VARIABLE: dict[Kind, str] = {
    "backend": "ROOMTONE_BACKEND",
    "hearing": "ROOMTONE_STT",
    "voice": "ROOMTONE_TTS",
    "turn_detector": "ROOMTONE_TURN_DETECTOR",
}


@dataclass(frozen=True)
class Extra:
    name: str
    module: str


@dataclass(frozen=True)
class Row:
    kind: Kind
    id: str
    label: str
    implementation: str | None = None  # "module:name", imported only in a worker
    sends: Payload | None = None  # what its service is given
    # The variable that can put that service on the LAN. Without one, it is in a cloud.
    address: str | None = None
    needs: tuple[str, ...] = ()  # variables; "A or B" is met by either
    extra: Extra | None = None
    # It is set up before the worker takes rooms, so rooms can choose it only if the box's setting does.
    loads_at_start: bool = False
    # If `implementation` is a LiveKit plug-in's STT or TTS: its arguments. "$model", "$voice", "$language"
    # and "$rate" stand for what was chosen, and any other "$NAME" for a variable. Empty ones are left out.
    arguments: Mapping[str, object] | None = field(default=None, compare=False)

    def load(self) -> Any:
        assert self.implementation, f"{self.id} has no class of its own"
        module, _, name = self.implementation.partition(":")
        return getattr(importlib.import_module(module), name)


_AZURE = ("AZURE_SPEECH_KEY", "AZURE_SPEECH_REGION or AZURE_SPEECH_ENDPOINT")

# fmt: off
ROWS = (
    Row("backend", "pipeline", "Language model", sends="words", address="ROOMTONE_LLM_URL"),
    Row("backend", "gemma-audio", "Gemma's own ears", sends="sound", address="ROOMTONE_LLM_URL"),
    Row("backend", "openai", "OpenAI Realtime", "agent.realtime.openai:OpenAIRealtime", "sound",
        needs=("OPENAI_API_KEY",)),
    Row("backend", "gemini", "Gemini Live", "agent.realtime.gemini:GeminiLive", "sound",
        needs=("GOOGLE_API_KEY",), extra=Extra("gemini", "livekit.plugins.google")),
    Row("backend", "grok", "xAI Grok", "agent.realtime.grok:Grok", "sound",
        needs=("XAI_API_KEY",), extra=Extra("grok", "livekit.plugins.xai")),

    Row("hearing", "whisper", "Whisper", "agent.stt.whisper.engine:WhisperEngine"),
    Row("hearing", "azure", "Azure Speech", "agent.stt.azure_engine:AzureEngine", "sound", needs=_AZURE),
    Row("hearing", "openai", "OpenAI-compatible server", "agent.stt.openai_engine:OpenAIEngine", "sound",
        "ROOMTONE_STT_URL", needs=("ROOMTONE_STT_URL or OPENAI_API_KEY",)),

    Row("voice", "piper", "Piper", "agent.tts.piper_engine:PiperEngine"),
    Row("voice", "kokoro", "Kokoro", "agent.tts.kokoro_engine:KokoroEngine"),
    Row("voice", "azure", "Azure", "agent.tts.azure_engine:AzureEngine", "words", needs=_AZURE),
    Row("voice", "openai", "OpenAI-compatible server", "agent.tts.openai_engine:OpenAIEngine", "words",
        "ROOMTONE_TTS_URL", needs=("ROOMTONE_TTS_URL or OPENAI_API_KEY",)),

    Row("turn_detector", "audio", "By sound", "agent.stt.turn_detector.judge:AudioDetector"),
    Row("turn_detector", "text", "By words", "agent.stt.turn_detector.text:TextDetector",
        extra=Extra("turn-detector", "livekit.plugins.turn_detector"), loads_at_start=True),
    Row("turn_detector", "silence", "Silence alone", "agent.stt.turn_detector.judge:Detector"),
)
# fmt: on


def variables(row: Row) -> list[str]:
    """All that a row names."""
    given = [each[1:] for each in (row.arguments or {}).values() if isinstance(each, str) and each[:1] == "$"]
    return [name for name in (*" ".join(row.needs).split(), *given, row.address or "") if name.isupper()]


def rows(kind: Kind) -> list[Row]:
    return [row for row in ROWS if row.kind == kind]


def find(kind: Kind, id: str | None) -> Row | None:
    return next((row for row in rows(kind) if row.id == id), None)


def configured(settings: Settings, kind: Kind) -> dict[Row, str | None]:
    """The rows that the box's setting lists, in its order, each with its model."""
    value = value_of(settings, VARIABLE[kind])
    listed: dict[Row, str | None] = {}
    for name, model in [(value, None)] if isinstance(value, str) else [(e.name, e.model) for e in value]:
        if row := find(kind, name):
            listed.setdefault(row, model)
    return listed


def why_not(row: Row, settings: Settings) -> str | None:
    """What keeps a row from being used, with the remedy. It asks no service."""
    if row.extra and not importlib.util.find_spec(row.extra.module):
        return (
            f"{row.label} needs the extra {row.extra.name!r}. "
            f"Install roomtone again as roomtone[{row.extra.name}], and restart."
        )
    if missing := [need for need in row.needs if not any(value_of(settings, v) for v in need.split(" or "))]:
        return f"{row.label} needs {', and '.join(missing)}. Set that, and restart."
    if row.loads_at_start and row not in configured(settings, row.kind):
        return f"{row.label} is loaded only at the start. Set {VARIABLE[row.kind]}={row.id}, and restart."
    return None


def problems(settings: Settings, *kinds: Kind) -> list[str]:
    """Why rows that the box's settings list cannot be used."""
    return [
        f"{VARIABLE[kind]} names {row.id}. {problem}"
        for kind in kinds or VARIABLE
        for row in configured(settings, kind)
        if (problem := why_not(row, settings))
    ]


def shutdowns(settings: Settings, *kinds: Kind) -> list[str]:
    """Notices for the models that the box's settings use and that OpenAI is ending."""
    notices = (
        shutdown_notice(
            kind,
            (model or "").partition("@")[0],
            value_of(settings, row.address or "ROOMTONE_REALTIME_URL"),
            date.today(),
        )
        for kind in kinds
        for row, model in configured(settings, kind).items()
        if row.id == "openai"
    )
    return [notice for notice in notices if notice]


def leaves_lan(row: Row, settings: Settings) -> Payload | None:
    if row.address is None:
        return row.sends
    if url := value_of(settings, row.address):
        return None if ModelChoice(url, None).is_local else row.sends
    # With no address, one that needs a key goes to its maker, and one that does not runs on this box.
    return row.sends if row.needs else None


def chosen_by(room: RoomSettings, kind: Kind) -> Row | None:
    """The row that a room has picked for itself. A voice's id starts with its row's."""
    return find(kind, (getattr(room, kind) or "").partition(":")[0])


def in_use(settings: Settings, kind: Kind, room: RoomSettings) -> list[Row]:
    """The usable rows for a room, in the order to try them: its own choice, then the box's list.

    A row that neither of them names is never among them, whatever keys are set. Nor does a room that
    chose to keep its sound or words on the LAN fall back on a row that would send them out.
    """
    listed = [row for row in configured(settings, kind) if not why_not(row, settings)]
    own = chosen_by(room, kind)
    if not own or why_not(own, settings):
        return listed
    if own.implementation is None:  # It is what the others of its kind fall back on.
        return [own]
    may_leave = leaves_lan(own, settings) is not None
    return [own, *(row for row in listed if row != own and (may_leave or not leaves_lan(row, settings)))]


def value_of(settings: Settings, variable: str) -> Any:
    """A plug-in's own variables are no settings of ours."""
    return getattr(settings, variable.removeprefix("ROOMTONE_").lower(), os.environ.get(variable))
