"""Every setting, by the name of its variable."""

import os
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr

from roomtone import setting_values as values
from roomtone.setting_values import Engine

Port = Annotated[int, Field(ge=1, le=65535)]
Folder = Annotated[Path, BeforeValidator(values.path)]
ApiUrl = Annotated[str, BeforeValidator(values.api_url)]
Origin = Annotated[str, BeforeValidator(values.origin)]


def _variable(field: str) -> str:
    return (
        field.upper()
        if field.startswith(("livekit_url", "livekit_api", "azure_"))
        else f"ROOMTONE_{field.upper()}"
    )


class Settings(BaseModel):
    model_config = ConfigDict(alias_generator=_variable, populate_by_name=True, frozen=True)

    data_dir: Folder = Field(default_factory=lambda: platformdirs.user_data_path("roomtone"))
    cache_dir: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("roomtone"))

    host: str | None = None
    port: Port = 8443
    http_port: Port = 8480
    livekit_port: Annotated[int, Field(ge=1, le=65533)] = 7880
    api_key: SecretStr | None = None
    access: Annotated[Literal["paired", "open"], BeforeValidator(str.lower)] = "paired"

    profile: Annotated[Literal["standard", "small"], BeforeValidator(str.lower)] = "standard"
    llm_url: ApiUrl | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    stt: Annotated[tuple[Engine, ...], BeforeValidator(values.hearing_engines)] = (Engine("whisper"),)
    tts: Annotated[tuple[Engine, ...], BeforeValidator(values.voice_engines)] = (Engine("piper"),)

    rooms: Annotated[tuple[str, ...], BeforeValidator(values.room_names)] = ("home",)
    wake_word: Annotated[str | None, BeforeValidator(values.wake_word)] = "juniper"
    max_rooms: Annotated[int, Field(ge=1)] = Field(default_factory=lambda: 4 * (os.cpu_count() or 1))

    livekit_url: str | None = None
    livekit_api_key: str | None = None
    livekit_api_secret: SecretStr | None = None
    azure_speech_key: SecretStr | None = None
    azure_speech_region: str | None = None
    azure_speech_endpoint: str | None = None

    @property
    def server_url(self) -> str:
        """Where processes on this box reach the token server."""
        return f"http://127.0.0.1:{self.http_port}"

    @property
    def livekit_ws_url(self) -> str:
        return self.livekit_url or f"ws://127.0.0.1:{self.livekit_port}"

    @property
    def assistant_name(self) -> str:
        return (self.wake_word or "roomtone").split()[-1].capitalize()
