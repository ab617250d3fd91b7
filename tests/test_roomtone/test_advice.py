import ast
import functools
import re
from pathlib import Path

import pytest

from roomtone import advice
from roomtone.advice import compose, fitted, page_fitted

ROOT = Path(__file__).parents[2]
RESTART = "`docker compose up -d --force-recreate` restarts it with the settings in .env."


@pytest.fixture(autouse=True)
def under_docker_compose(monkeypatch, tmp_path):
    monkeypatch.setenv(advice.PROJECT, "roomtone")
    monkeypatch.setattr(advice, "PODMAN_MARK", tmp_path / ".containerenv")


@functools.cache
def messages() -> list[str]:
    """Every string in the product that is no docstring, with X for what is filled in."""
    found = []
    for package in ("agent", "roomtone", "roomtone_cli", "token_server"):
        for file in set((ROOT / package).rglob("*.py")) - {Path(advice.__file__)}:
            nodes = list(ast.walk(ast.parse(file.read_text())))
            apart = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.JoinedStr):
                    apart.update(node.values)
                    found.append(
                        "".join(p.value if isinstance(p, ast.Constant) else "X" for p in node.values)
                    )
                elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in apart:
                    found.append(node.value)
    return [text for text in found if " " in text]


def test_without_compose_nothing_changes(monkeypatch):
    monkeypatch.delenv(advice.PROJECT)
    assert [text for text in messages() if fitted(text) != text] == []


def test_no_message_is_left_with_advice_that_cannot_be_followed_under_compose():
    wrong = re.compile(
        r"`roomtone (?!talk|backup` made)|or set ROOMTONE_(DATA|CACHE)_DIR|Install roomtone again"
    )
    texts = [fitted(text) for text in messages()]
    assert sum("docker compose" in text for text in texts) > 50
    assert [text for text in texts if wrong.search(text)] == []
    assert [text for text in texts if fitted(text) != text] == []


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Run `roomtone pair --role owner`.", "Run `docker compose exec server roomtone pair --role owner`."),
        ("Run `roomtone doctor`.", "Run `docker compose run --rm agent roomtone doctor`."),
        ("Start it with `roomtone up`.", "Start it with `docker compose up -d`."),
        ("Mend it, then restart roomtone.", f"Mend it, then restart roomtone. {RESTART}"),
        ("Set ROOMTONE_PORT to another port.", f"Set ROOMTONE_PORT to another port. {RESTART}"),
        ("Add this to .env:\nKEY=abc", f"Add this to .env:\nKEY=abc\n{RESTART}"),
        (
            "See the log of `roomtone up`.",
            "See the log. `docker compose logs` shows the log of each service.",
        ),
        ("Make room, or set ROOMTONE_CACHE_DIR to another disk.", "Make room."),
        (
            "Install roomtone again as roomtone[grok], and restart.",
            "Add grok to the EXTRAS that the image is built with, and run `docker compose up -d --build`.",
        ),
        ("Renew it; no restart is needed.", "Renew it; no restart is needed."),
        ("It is restarted by itself.", "It is restarted by itself."),
        ("Nothing answers at http://nas/data.", "Nothing answers at http://nas/data."),
    ],
)
def test_advice_is_given_as_it_is_followed_under_compose(written, shown):
    assert fitted(written) == shown


def test_a_path_is_explained_also_when_only_the_cause_names_it():
    assert "/config/NAME" in fitted("ROOMTONE_PLUGINS names /home/me/mine.py, which is no .py file.")
    assert "are volumes" in fitted("Delete it.", cause="/data/keys.json is damaged.")


def test_a_command_keeps_the_engine_the_project_and_every_overlay(monkeypatch):
    advice.PODMAN_MARK.touch()
    monkeypatch.setenv(advice.PROJECT, "attic")
    monkeypatch.setenv(f"{advice.OVERLAY}A", "a.yml")
    monkeypatch.setenv(f"{advice.OVERLAY}B", "b.yml")
    assert compose("up") == "podman compose -f docker-compose.yml -f a.yml -f b.yml -p attic up"
    monkeypatch.setenv(advice.WRAPPER, "desktop.sh")
    assert compose("up") == "desktop.sh -f a.yml -f b.yml -p attic up"


def test_the_pages_commands_are_fitted_and_its_code_is_left_alone():
    sources = [file.read_bytes() for file in (ROOT / "web").rglob("*") if file.suffix in (".js", ".html")]
    served = b"".join(map(page_fitted, sources)).decode()
    assert "“docker compose exec server roomtone pair”" in served
    assert re.findall(r"“roomtone [^”]*”", served) == []
    code = "`roomtone pair`, “roomtone pair”".encode()
    assert page_fitted(code).startswith(b"`roomtone pair`, ")
