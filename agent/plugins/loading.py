"""Finds and imports the plug-ins: the files that ROOMTONE_PLUGINS names, then the installed ones."""

import importlib.util
import logging
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from agent.plugins.guard import REMEDY, REST_S, Guarded, cause_of
from agent.plugins.runner import Runner
from agent.plugins.tools import as_skill, as_tool
from agent.tools.tool import PluginSkill, Tool
from roomtone.events import new_id
from roomtone.logs import redact
from roomtone.plugins import Plugin, Point, Registration
from roomtone.settings import Settings

log = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "roomtone.plugins"
# Long enough to import a large library on a small box. The worker's start waits for it.
LOAD_WITHIN_S = 20.0
TOOL_WITHIN_S = 10.0


@dataclass(frozen=True)
class _Source:
    name: str
    load: Callable[[], object]
    file: str | None = None


class Plugins:
    """One for each worker, used from every room's thread."""

    def __init__(
        self,
        settings: Settings,
        *,
        load_within_s: float = LOAD_WITHIN_S,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Blocks while they are imported. One that cannot be is left out, with a warning."""
        self.tools: list[Tool] = []
        self.skills: list[PluginSkill] = []
        self.at: dict[Point, list[Guarded]] = {}  # only the points that have a function
        self._secrets = settings.secrets
        self._clock = clock
        self._left_out: list[str] = []
        self._functions: list[Guarded] = []
        self._loaded: list[Plugin] = []
        for source in self._sources(settings):
            self._load(source, load_within_s)

    @property
    def warnings(self) -> list[str]:
        return self._left_out + [
            f"{problem} {REMEDY}" for each in self._functions if (problem := each.problem)
        ]

    def _sources(self, settings: Settings) -> Iterator[_Source]:
        files: list[Path] = []
        for path in settings.plugins:
            try:
                if path.is_dir():
                    files += sorted(file for file in path.iterdir() if file.match("[!_.]*.py"))
                elif path.suffix == ".py" and path.is_file():
                    files.append(path)
                else:
                    self._warn(f"ROOMTONE_PLUGINS names {path}, which is no .py file or folder. Correct it.")
            except OSError as error:
                self._warn(f"ROOMTONE_PLUGINS names {path}: {error.strerror}. Let roomtone read it.")
        for file in {file.resolve(): file for file in files}.values():
            yield _Source(file.stem, partial(_import, file), str(file))
        for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
            yield _Source(entry.name, entry.load)

    def _load(self, source: _Source, within_s: float) -> None:
        runner, label = Runner(source.name), f"The plug-in {source.name}"
        try:
            outcome = runner.start(source.load).outcome.result(within_s)
        except TimeoutError:
            self._warn(f"{label} took more than {within_s:g} s to load, and was left out. {REMEDY}")
            return
        if outcome.error:
            self._warn(f"{label} was left out: {cause_of(outcome.error, source.file)}. {REMEDY}")
            return
        candidates = (
            vars(outcome.value).values() if isinstance(outcome.value, ModuleType) else [outcome.value]
        )
        found = [each for each in candidates if isinstance(each, Plugin)]
        if not found:
            self._warn(f"{label} has no Plugin. Give it `plugin = Plugin()`, from roomtone.plugins.")
        for plugin in found:
            if plugin not in self._loaded:
                self._loaded.append(plugin)
                log.info("Loaded the plug-in %s", source.name)
                for registration in plugin.registrations:
                    self._add(source.name, registration, runner, plugin.patience_s)

    def _add(self, name: str, registration: Registration, runner: Runner, patience_s: float) -> None:
        point, function = registration.point, registration.function
        guarded = Guarded(
            f"{getattr(function, '__name__', 'A function')} ({point}) of the plug-in {name}",
            function,
            runner,
            self._secrets,
            within_s=max(TOOL_WITHIN_S, patience_s) if point in ("tool", "skill") else patience_s,
            rest_s=0 if point in ("tool", "skill") else REST_S,
            plugin=name,
            clock=self._clock,
        )
        self._functions.append(guarded)
        if point != "tool" and point != "skill":
            self.at.setdefault(point, []).append(guarded)
            return
        try:
            tool = (as_tool if point == "tool" else as_skill)(registration, guarded)
            if any(other.name == tool.name for other in [*self.tools, *(one.tool for one in self.skills)]):
                raise ValueError("another tool has that name")
        except Exception as error:  # Its annotations are the plug-in's code, too.
            cause = str(error).partition("\n")[0].rstrip(".")
            self._warn(f"{guarded.label} was left out: {cause}. {REMEDY}")
        else:
            if point == "skill":
                self.skills.append(PluginSkill(name, registration.examples, tool))
            else:
                self.tools.append(tool)

    def _warn(self, warning: str) -> None:
        self._left_out.append(redact(warning, self._secrets))
        log.warning("%s", self._left_out[-1])


def _import(file: Path) -> ModuleType:
    # Under a name of its own: a file called `time.py` must not take the place of that module.
    spec = importlib.util.spec_from_file_location(f"roomtone_plugin_{new_id()}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
