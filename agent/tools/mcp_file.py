"""Reads mcp.json. A mistake costs the server that it is in, and is told with its remedy."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl, urlsplit

import json5
from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from agent.tools.redaction import is_secret_name
from roomtone.settings_file import read_lines

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+|/)(?::-([^}]*))?\}")
# An editor fills these in by asking its user, or from its own settings.
_EDITORS_VARIABLE = re.compile(r"\$\{(?:input|command|config|workspaceFolder):\w[^}]*\}")
_EDITORS_FOLDERS = (".vscode", ".cursor")
# Other programs' own keys, which a copied file may hold. None of them limits what a server may do.
_FOREIGN_KEYS = {
    *("alwaysAllow", "autoApprove", "trust", "timeout", "initTimeout", "dev", "watchPaths"),
    *("description", "name", "comment", "_comment", "//", "icon", "iconPath", "gallery", "version", "source"),
}
_TYPE_KEYS = ("type", "transport", "transportType")


def _names(value: object) -> object:
    if isinstance(value, bool):
        return ["*"] if value else []
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _text(value: object) -> object:
    return json.dumps(value) if isinstance(value, int | float) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]
Text = Annotated[str, BeforeValidator(_text)]


class ServerEntry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    type: str = ""
    command: str = ""
    args: tuple[Text, ...] = ()
    env: dict[str, Text] = Field(default_factory=dict, repr=False)
    cwd: Path = Path()
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"), repr=False)
    headers: dict[str, Text] = Field(default_factory=dict, repr=False)
    allowed: Names = Field(
        ("*",), validation_alias=AliasChoices("allowedTools", "allowed_tools", "includeTools", "tools")
    )
    excluded: Names = Field((), validation_alias=AliasChoices("disabledTools", "excludeTools"))
    confirm: Names = ()
    trusted: Names = ()

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError('it needs either a "command" or a "url"')
        if self.url and not (urlsplit(self.url).scheme in ("http", "https") and urlsplit(self.url).hostname):
            raise ValueError('its "url" must begin with http:// or https://')
        for name, value in self.headers.items():
            if not (value.isascii() and value.isprintable()):
                raise ValueError(f"the header {name} holds a character that cannot be sent; type it again")
        if self.type.lower() == "sse":
            raise ValueError("the SSE transport is not supported; use its streamable HTTP address")
        return self

    @property
    def secrets(self) -> list[str]:
        url = urlsplit(self.url)
        flags = [arg.partition("=")[::2] for arg in self.args] + list(
            zip(self.args, self.args[1:], strict=False)
        )
        named = [*self.env.items(), *self.headers.items(), *parse_qsl(url.query)]
        named += [(flag, value) for flag, value in flags if flag.startswith("-")]
        found = [value for name, value in named if is_secret_name(name) or name.lower().endswith("key")]
        return [re.sub(r"^(Bearer|Basic) ", "", value) for value in [*found, url.password] if value]


def is_among(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)


def read_servers(named: Path | None) -> tuple[dict[str, ServerEntry], list[str]]:
    """The servers that can be used, and what is wrong with the rest."""
    path = (named or Path("mcp.json")).absolute()
    if not named and not path.is_file():
        return {}, []
    try:
        content = path.read_bytes()
        text = content.decode(json.detect_encoding(content))
        # Editors allow comments and a last comma.
        document = json5.loads(text) if text.strip() else {"mcpServers": {}}
    except OSError as error:
        return {}, [f"Cannot read {path}: {error.strerror}. Correct that, or ROOMTONE_MCP_FILE."]
    except UnicodeError:
        return {}, [f"{path} is not plain text. Save it as UTF-8."]
    except (ValueError, RecursionError) as error:
        found = re.search(r":(\d+) .* column (\d+)", str(error), re.S)
        place = f" at line {found[1]}, column {found[2]}" if found else ""
        return {}, [f"{path} is not JSON{place}. Check its commas and brackets, and use straight quotes."]
    entries = _entries_in(document)
    if not isinstance(entries, dict):
        return {}, [f'{path} names no servers. Write it as {{"mcpServers": {{"NAME": {{…}}}}}}.']
    variables = _assigned_in(Path(".env")) | dict(os.environ) | _editors_variables(path.parent)
    servers, problems = {}, []
    for name, typed in entries.items():
        try:
            if entry := _entry(typed, variables, path.parent):
                servers[name] = entry
        except ValueError as error:
            problems.append(f"The MCP server {name} is left out: {_told(error)}. Correct it in {path}.")
    return servers, problems


def _entries_in(document: Any) -> Any:
    if not isinstance(document, dict):
        return None
    keys = ("mcpServers", "servers", "context_servers")
    named = [document[key] for key in keys if key in document]
    return named[0] if named else _entries_in(document.get("mcp"))


def _assigned_in(path: Path) -> dict[str, str]:
    return {line.name: line.value for line in read_lines(path) if line.name}


def _editors_variables(folder: Path) -> dict[str, str]:
    workspace = folder.parent if folder.name in _EDITORS_FOLDERS else folder
    return {
        "workspaceFolder": str(workspace),
        "workspaceRoot": str(workspace),
        "workspaceFolderBasename": workspace.name,
        "userHome": os.path.expanduser("~"),
        "pathSeparator": os.sep,
        "/": os.sep,
    }


def _entry(typed: Any, variables: Mapping[str, str], folder: Path) -> ServerEntry | None:
    if not isinstance(typed, dict):
        raise ValueError('it must be an object with a "command" or a "url"')
    fields = {key: value for key, value in typed.items() if key not in _FOREIGN_KEYS and value is not None}
    if (
        str(fields.pop("disabled", False)).lower() == "true"
        or str(fields.pop("enabled", True)).lower() == "false"
    ):
        return None
    if kinds := [fields.pop(key) for key in _TYPE_KEYS if key in fields]:
        fields["type"] = kinds[0]
    fields = _expanded(fields, variables)
    env_file = folder / str(fields.pop("envFile")) if "envFile" in fields else None
    if env_file and not (env_file.is_file() and os.access(env_file, os.R_OK)):
        raise ValueError(f'its "envFile" {env_file} cannot be read')
    entry = ServerEntry.model_validate(fields)
    env = (_assigned_in(env_file) if env_file else {}) | entry.env
    return entry.model_copy(update={"cwd": folder / entry.cwd, "env": env})


def _expanded(value: Any, variables: Mapping[str, str]) -> Any:
    def lookup(reference: re.Match[str]) -> str:
        if (found := variables.get(reference[1]) or reference[2]) is None:
            raise ValueError(f"{reference[1]} is set neither in the environment nor in .env")
        return found

    if isinstance(value, dict):
        return {key: _expanded(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item, variables) for item in value]
    if isinstance(value, str) and (asked := _EDITORS_VARIABLE.search(value)):
        raise ValueError(f"only an editor can fill in {asked[0]}; put the value in .env, and write ${{NAME}}")
    return os.path.expanduser(_VARIABLE.sub(lookup, value)) if isinstance(value, str) else value


def _told(error: ValueError) -> str:
    """Without the values, which may be secrets."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    # A misspelt "confirm" or "allowedTools" must not leave every tool open.
    if first["type"] == "extra_forbidden":
        return f'"{key}" is not a known key'
    complaint = (
        first["msg"].removeprefix("Value error, ").replace("Input ", "").replace("valid tuple", "list")
    )
    return f'"{key}" {complaint}' if key else complaint
