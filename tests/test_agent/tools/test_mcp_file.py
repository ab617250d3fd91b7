import json

import pytest

from agent.tools.mcp_file import read_servers
from tests.cases import load_cases

GOOD = {"command": "node", "args": ["server.js", 8080]}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps({"mcpServers": content})
        (tmp_path / "mcp.json").write_text(text, encoding)
        return read_servers(None)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_usual_form_is_read_with_its_variables(read, tmp_path, encoding):
    (tmp_path / ".env").write_text("HA_TOKEN=long-lived\n")
    home = {
        "serverUrl": "http://${HA_HOST:-ha.lan}/api/mcp",
        "headers": {"Authorization": "Bearer ${HA_TOKEN}"},
    }
    servers, problems = read(
        {"files": GOOD | {"autoApprove": [], "confirm": True}, "home": home, "off": {"disabled": True}},
        encoding,
    )
    assert not problems and list(servers) == ["files", "home"]
    assert (servers["files"].args, servers["files"].confirm) == (("server.js", "8080"), ("*",))
    assert (servers["home"].url, servers["home"].secrets) == ("http://ha.lan/api/mcp", ["long-lived"])


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ({}, '"command" or a "url"'),
        ("node server.js", "must be an object"),
        (GOOD | {"confrim": ["wipe"]}, '"confrim" is not a known key'),
        (GOOD | {"args": "hunter2"}, '"args" should be a list'),
        (GOOD | {"env": {"KEY": "${NOT_SET_ANYWHERE}"}}, "NOT_SET_ANYWHERE"),
        ({"url": "http://ha.lan", "headers": {"Authorization": "Bearer\xa0hunter2"}}, "Authorization"),
        ({"url": "ha.lan/mcp?token=hunter2"}, "http://"),
        ({"url": "http://ha.lan/sse", "type": "sse"}, "streamable HTTP"),
    ],
)
def test_a_mistake_is_named_and_costs_only_its_server(read, entry, named):
    servers, [problem] = read({"good": GOOD, "bad": entry})
    assert list(servers) == ["good"]
    assert "bad" in problem and named in problem and "hunter2" not in problem


@pytest.mark.parametrize(("text", "named"), [('{\n"mcpServers": {},,\n}', "line 2"), ("[]", "mcpServers")])
def test_a_file_that_cannot_be_used_is_named(read, text, named):
    servers, [problem] = read(text)
    assert not servers and named in problem and "mcp.json" in problem


def test_only_a_file_that_was_named_has_to_be_there(read, tmp_path):
    assert read_servers(None) == ({}, [])
    assert "ROOMTONE_MCP_FILE" in read_servers(tmp_path / "gone.json")[1][0]


@pytest.mark.parametrize("case", load_cases("formats")["mcp_json"], ids=lambda case: case["name"])
def test_an_editors_file_is_read(read, tmp_path, monkeypatch, case):
    monkeypatch.setenv("HOME", "/home/ana")
    servers, problems = read(case["file"])
    if "${input:" in case["file"]:
        assert not servers and "${input:token}" in problems[0]
        return
    assert not problems
    assert servers["one"].args == (f"{tmp_path}/server.py" if "${work" in case["file"] else "server.py",)
    assert servers["one"].env == ({"NOTES": "/home/ana/notes"} if "${userHome}" in case["file"] else {})


def test_a_file_in_an_editors_folder_has_the_project_as_its_workspace(tmp_path):
    (tmp_path / ".vscode").mkdir()
    (tmp_path / "keys.env").write_text("API_KEY=open-sesame\nMODE=a\n")
    (path := tmp_path / ".vscode" / "settings.json").write_text("""{"mcp": {"servers": { /* mine */
        "one": {"type": "stdio", "transportType": "stdio", "command": "x", "args": ["http://a//b", "a${/}b",],
                "envFile": "${workspaceFolder}/keys.env", "env": {"MODE": "b \\ud83d\\ude00"}},
        "old": {"transportType": "sse", "url": "http://a.lan"},
        "lost": {"command": "x", "envFile": "gone.env"},
    }}}""")
    servers, [old, lost] = read_servers(path)
    assert servers["one"].args == ("http://a//b", "a/b") and servers["one"].secrets == ["open-sesame"]
    assert servers["one"].env["MODE"] == "b 😀"
    assert "SSE" in old and "gone.env" in lost
