"""Links between the docs, and mentions of them in the code, lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "bench/README.md"])
SOURCES = ("agent", "bench", "deploy", "examples", "roomtone", "roomtone_cli", "token_server", "web")


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(.*?\)", "", prose(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link: str, start: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = start.parent / path if path else start
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_anchor_resolves(page):
    links = re.findall(r"\]\((?!https?:)(.*?)\)", re.sub(r"`[^`]*`", "", prose(page)))

    assert [link for link in links if not resolves(link, page)] == []


def test_every_page_that_the_code_names_exists():
    files = [ROOT / "docker-compose.yml", *(file for top in SOURCES for file in (ROOT / top).rglob("*"))]
    named = {
        link
        for file in files
        if file.suffix in {".py", ".js", ".html", ".yml", ".toml", ".sh", ".service"}
        and not file.is_relative_to(ROOT / "bench/results")
        for link in re.findall(r"\b(?:docs|bench)/\w+\.md(?:#[\w-]+)?", file.read_text())
    }

    assert named
    assert [link for link in named if not resolves(link, ROOT / "README.md")] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()

    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
