"""Which Piper voices this box has, and the fetching of more."""

from pathlib import Path

from agent.tts import piper_catalogue as catalogue
from agent.tts.downloads import RETRY_AFTER_S, Downloads
from agent.tts.piper_catalogue import CATALOGUE, REPO
from roomtone import hub
from roomtone.errors import SettingsError
from roomtone.link import Voice
from roomtone.settings import Settings


class PiperLibrary:
    def __init__(self, settings: Settings, configured: str | None) -> None:
        """`configured` is a voice's name on the hub or the path of its model. Only settings name paths."""
        self._settings = settings
        self._downloads = Downloads(
            lambda name, on_progress: hub.fetch(settings, REPO, catalogue.hub_files(name), on_progress)
        )
        self._own_file: Path | None = None
        self.default = configured or catalogue.DEFAULT_VOICE
        if not catalogue.is_hub_name(self.default):
            self._own_file = _own_voice(self.default)
            self.default = self._own_file.stem
        self._names = list(dict.fromkeys([self.default, *CATALOGUE]))

    def knows(self, name: str) -> bool:
        return name in self._names

    def model_path(self, name: str) -> Path:
        if self._own_file and name == self.default:
            return self._own_file
        return hub.folder_for(self._settings, REPO) / catalogue.hub_files(name)[1]

    def has(self, name: str) -> bool:
        return self.model_path(name).is_file()

    def fetch_default(self) -> None:
        if not self._own_file:
            hub.fetch(self._settings, REPO, catalogue.hub_files(self.default))

    def suited_to(self, language: str) -> list[str]:
        return [name for name in self._names if self._locale(name).partition("-")[0] in (language, "und")]

    def choose(self, wanted: str | None, language: str) -> str:
        """The best voice that is here now. A better one that is missing starts to download."""
        suitable = self.suited_to(language)
        here = next((name for name in suitable if self.has(name)), None)
        best = wanted or here or next(iter(suitable), self.default)
        if self.has(best):
            return best
        self.download(best, unless_tried_within_s=RETRY_AFTER_S)
        return here or self.default

    def download(self, name: str, unless_tried_within_s: float = 0) -> None:
        if not self.has(name) and catalogue.is_hub_name(name):
            self._downloads.start(name, unless_tried_within_s)

    def voices(self) -> list[Voice]:
        return [self._described(name) for name in self._names]

    def _described(self, name: str) -> Voice:
        listing, download, locale = CATALOGUE.get(name), self._downloads.latest(name), self._locale(name)
        return Voice(
            id=name,
            name=listing.title if listing else name,
            language=locale.partition("-")[0],
            locale=locale,
            default=name == self.default,
            progress=download.progress,
            problem=download.problem,
            installed=self.has(name),
            size_mb=listing.size_mb if listing else None,
        )

    @staticmethod
    def _locale(name: str) -> str:
        """A voice of the user's own, named freely, is of undetermined language and serves for all."""
        return catalogue.locale_of(name) if catalogue.is_hub_name(name) else "und"


def _own_voice(typed: str) -> Path:
    path = Path(typed).expanduser().absolute()
    if path.is_dir():
        path = min(path.glob("*.onnx"), default=path)
    if not (path.is_file() and Path(f"{path}.json").is_file()):
        raise SettingsError(
            f"ROOMTONE_TTS names the Piper voice {typed!r}, which is neither a name such as "
            f"{catalogue.DEFAULT_VOICE} nor a .onnx file with its .onnx.json beside it."
        )
    return path
