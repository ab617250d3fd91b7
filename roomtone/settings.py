"""Every setting, by the name of its variable."""

from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr

from roomtone import setting_values as values
from roomtone.cores import usable_cores
from roomtone.setting_values import Engine

LOOPBACK = "127.0.0.1"

Port = Annotated[int, Field(ge=1, le=65535)]
LocalPath = Annotated[Path, BeforeValidator(values.path)]
Secret = Annotated[SecretStr, AfterValidator(values.secret)]
ApiUrl = Annotated[str, BeforeValidator(values.api_url)]
Origin = Annotated[str, BeforeValidator(values.origin)]
Switch = Annotated[bool, BeforeValidator(values.switch)]
_USUAL_NAMES = ("livekit_url", "livekit_api", "azure_", "openai_", "google_", "xai_")


def _variable(field: str) -> str:
    return field.upper() if field.startswith(_USUAL_NAMES) else f"ROOMTONE_{field.upper()}"


class Settings(BaseModel):
    model_config = ConfigDict(alias_generator=_variable, populate_by_name=True, frozen=True)

    data_dir: LocalPath = Field(default_factory=lambda: platformdirs.user_data_path("roomtone"))
    cache_dir: LocalPath = Field(default_factory=lambda: platformdirs.user_cache_path("roomtone"))

    host: Annotated[str, BeforeValidator(values.host)] | None = None
    port: Port = 8443
    http_port: Port = 8480
    livekit_port: Annotated[int, Field(ge=1, le=65533)] = 7880
    api_key: Secret | None = None
    access: Annotated[Literal["paired", "open"], BeforeValidator(str.lower)] = "paired"
    tls_cert: LocalPath | None = None
    tls_key: LocalPath | None = None
    public_url: Annotated[str, BeforeValidator(values.public_origin)] | None = None
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    log_format: Annotated[Literal["text", "json"], BeforeValidator(str.lower)] = "text"

    profile: Annotated[Literal["standard", "small"], BeforeValidator(str.lower)] = "standard"
    llm_url: ApiUrl | None = None
    llm_model: str | None = None
    llm_key: Secret | None = None
    ollama_url: Origin | None = None
    stt: Annotated[tuple[Engine, ...], BeforeValidator(values.hearing_engines)] = (Engine("whisper"),)
    tts: Annotated[tuple[Engine, ...], BeforeValidator(values.voice_engines)] = (Engine("piper"),)
    stt_url: ApiUrl | None = None
    stt_key: Secret | None = None
    tts_url: ApiUrl | None = None
    tts_key: Secret | None = None
    turn_detector: Annotated[str, BeforeValidator(values.turn_detector)] = "audio"
    backend: Annotated[tuple[Engine, ...], BeforeValidator(values.backends)] = (Engine("pipeline"),)
    realtime_url: Annotated[str, BeforeValidator(values.base_url)] | None = None
    realtime_role: Annotated[Literal["assistant", "voice"], BeforeValidator(str.lower)] = "assistant"

    templates: Switch = True
    time_zone: Annotated[str, BeforeValidator(values.time_zone)] | None = None
    units: Annotated[Literal["metric", "imperial"], BeforeValidator(values.units)] | None = None
    ha_url: Annotated[str, BeforeValidator(values.home_assistant_url)] | None = None
    ha_token: Secret | None = None
    ha_trusted: Annotated[tuple[str, ...], BeforeValidator(values.entity_ids)] = ()
    location: Annotated[str, BeforeValidator(values.location)] | None = None
    weather_url: Annotated[str, BeforeValidator(values.http_url)] | None = None
    # Secret, as such an address holds a password or is itself the key.
    calendars: Annotated[tuple[SecretStr, ...], BeforeValidator(values.calendars)] = ()
    music_dir: LocalPath | None = None
    radio_directory: Annotated[str, BeforeValidator(values.http_url)] | None = None
    notify: Annotated[tuple[SecretStr, ...], BeforeValidator(values.notice_addresses)] = ()
    mcp_file: LocalPath | None = None
    mcp_url: Annotated[str, BeforeValidator(values.http_url)] | None = None
    mcp_token: Secret | None = None
    searxng_url: Annotated[str, BeforeValidator(values.base_url)] | None = None
    plugins: Annotated[tuple[Path, ...], BeforeValidator(values.paths)] = ()
    job_llm_url: ApiUrl | None = None
    job_llm_model: str | None = None
    job_llm_key: Secret | None = None
    retention_days: Annotated[int, Field(ge=0, le=36500)] = 30
    keep_ignored_words: Switch = False

    rooms: Annotated[tuple[str, ...], BeforeValidator(values.room_names)] = ("home",)
    wake_word: Annotated[str | None, BeforeValidator(values.wake_word)] = "juniper"
    max_rooms: Annotated[int, Field(ge=1)] = Field(default_factory=lambda: min(8 * usable_cores(), 32))

    worker_key: Annotated[SecretStr, AfterValidator(values.worker_key)] | None = None
    join: Annotated[str, BeforeValidator(values.join_url)] | None = None
    redis_url: Annotated[Secret, AfterValidator(values.redis_url)] | None = None

    livekit_url: Annotated[str, BeforeValidator(values.websocket_url)] | None = None
    livekit_api_key: str | None = None
    livekit_api_secret: Secret | None = None
    azure_speech_key: Secret | None = None
    azure_speech_region: str | None = None
    azure_speech_endpoint: str | None = None
    openai_api_key: Secret | None = None
    google_api_key: Secret | None = None
    xai_api_key: Secret | None = None

    @property
    def loopback_only(self) -> bool:
        """Whether every socket stays on loopback, and mDNS off."""
        return self.host == LOOPBACK

    @property
    def secrets(self) -> list[str]:
        every = [one for _, value in self for one in (value if isinstance(value, tuple) else [value])]
        whole = [one.get_secret_value() for one in every if isinstance(one, SecretStr)]
        return [*whole, *(password for one in whole for password in values.passwords_in(one))]

    @property
    def server_url(self) -> str:
        """Where processes on this box reach the token server."""
        return f"http://{LOOPBACK}:{self.http_port}"

    @property
    def livekit_ws_url(self) -> str:
        return self.livekit_url or f"ws://{LOOPBACK}:{self.livekit_port}"

    @property
    def assistant_name(self) -> str:
        return (self.wake_word or "roomtone").split()[-1].capitalize()


VARIABLES = tuple(_variable(field) for field in Settings.model_fields)
