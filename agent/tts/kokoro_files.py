"""Kokoro's model and voices: on the hub, or in a folder laid out like its repository."""

from pathlib import Path

from roomtone import hub
from roomtone.errors import SettingsError
from roomtone.settings import Settings

REPO = "onnx-community/Kokoro-82M-v1.0-ONNX"
MODEL_FILE = "onnx/model.onnx"
MODEL_MB = 326
# By a voice's first letter. Its Japanese and Chinese voices need phonemisers other than eSpeak.
LOCALES = {"a": "en-US", "b": "en-GB", "e": "es-ES", "f": "fr-FR", "h": "hi-IN", "i": "it-IT", "p": "pt-BR"}
# The first of each language is the one that a room in that language gets.
_ON_OFFER = """
    af_heart af_bella af_nicole af_sarah am_fenrir am_michael am_puck bf_emma bf_isabella bm_fable bm_george
    ef_dora em_alex ff_siwis hf_alpha hm_omega if_sara im_nicola pf_dora pm_alex
"""


class KokoroFiles:
    def __init__(self, settings: Settings, configured: str | None) -> None:
        """`configured` is a voice's name or a folder."""
        self._settings = settings
        self._is_own = "/" in (configured or "")
        self.names = _ON_OFFER.split()
        if configured and self._is_own:
            self.folder = Path(configured).expanduser()
            self.model = min(self.folder.glob("onnx/*.onnx"), default=self.folder / MODEL_FILE)
            there = sorted(path.stem for path in self.folder.glob("voices/*.bin") if path.stem[0] in LOCALES)
            self.names = sorted(there, key=lambda name: (self.names + there).index(name))
            if not (self.names and self.has(self.names[0])):
                raise SettingsError(
                    f"ROOMTONE_TTS names the Kokoro folder {self.folder}, which is not complete. "
                    f"It needs tokenizer.json, {MODEL_FILE} and a voice such as voices/af_heart.bin."
                )
        else:
            self.folder = hub.folder_for(settings, REPO)
            self.model = self.folder / MODEL_FILE
            if configured and configured not in self.names:
                raise SettingsError(
                    f"ROOMTONE_TTS names the Kokoro voice {configured!r}, which is not on offer. "
                    f"Use one of {', '.join(self.names)}."
                )
            self.names.sort(key=lambda name: name != configured)

    def voice_path(self, name: str) -> Path:
        return self.folder / "voices" / f"{name}.bin"

    def has(self, name: str) -> bool:
        return all(
            path.is_file() for path in (self.model, self.folder / "tokenizer.json", self.voice_path(name))
        )

    def fetch(self, name: str, on_progress: hub.OnProgress | None = None) -> None:
        if not self._is_own:
            hub.fetch(self._settings, REPO, [f"voices/{name}.bin", "tokenizer.json", MODEL_FILE], on_progress)
