import pytest

from agent.lang.errors import ToolError
from tests.support.plugin_room import PluginRoom, write_plugin

GREETS = "@plugin.tool\ndef greet(turn):\n    'Greets.'\n    return 'Hello.'"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def (", "SyntaxError"),
        ("import no_such_library", "No module named 'no_such_library' (mine.py, line 4)"),
        ("sys.exit()", "SystemExit"),
        ("del plugin", "has no Plugin"),
        ("Plugin(patience_s=600)", "at most 60"),
        ("@plugin.tool\ndef mute(turn): pass", "needs a docstring"),
        ("@plugin.tool\ndef lone(city: str): 'Doc.'", "first parameter must be the turn"),
        ("@plugin.tool\ndef many(turn, *cities): 'Doc.'", "cannot be given by name"),
        ("@plugin.tool\ndef odd(turn, event: threading.Event): 'Doc.'", "odd (tool)"),
        (GREETS, "another tool has that name"),
    ],
)
def test_what_cannot_be_loaded_is_left_out_with_its_cause(tmp_path, source, cause):
    plugins = PluginRoom(write_plugin(tmp_path, source), write_plugin(tmp_path, GREETS, "good")).plugins
    [warning] = plugins.warnings
    assert cause in warning
    assert [tool.name for tool in plugins.tools] == ["greet"]


def test_a_missing_file_and_one_that_never_finishes_loading_are_left_out(tmp_path):
    stuck = write_plugin(tmp_path, "threading.Event().wait()")
    missing, late = PluginRoom(tmp_path / "gone.py", stuck, load_within_s=0.05).plugins.warnings
    assert "ROOMTONE_PLUGINS names" in missing and "gone.py" in missing
    assert "mine took more than 0.05 s to load" in late


async def test_a_folder_loads_by_name_and_each_file_once(tmp_path):
    for name in ("time", "b", "_helper"):
        write_plugin(tmp_path, f"plugin.before_model(lambda turn, text: text + ' {name}')", name)
    room = PluginRoom(tmp_path, tmp_path / "b.py")
    assert await room.hooks.before_model(room.turn(), "loaded:") == "loaded: b time"


def test_an_installed_package_is_found_by_its_entry_point(tmp_path, monkeypatch):
    write_plugin(tmp_path, GREETS, "roomtone_greeter")
    about = tmp_path / "roomtone_greeter-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: roomtone-greeter\nVersion: 1\n")
    entries = "greeter = roomtone_greeter:plugin\nagain = roomtone_greeter\nbroken = roomtone_greeter:nothing"
    (about / "entry_points.txt").write_text(f"[roomtone.plugins]\n{entries}")
    monkeypatch.syspath_prepend(tmp_path)
    plugins = PluginRoom().plugins
    [warning] = plugins.warnings
    assert "The plug-in broken was left out: AttributeError" in warning
    assert [tool.name for tool in plugins.tools] == ["greet"]


async def test_a_tool_is_described_by_its_signature_and_given_checked_arguments(tmp_path):
    source = """
        from typing import Annotated, Literal
        from pydantic import Field

        @plugin.tool(needs_yes=True, speaks=True)
        async def heat(
            turn: "Turn",
            schema: Annotated[int, Field(description="Degrees")],
            title: Literal["eco", "boost"] = "eco",
        ):
            '''Sets the heating.'''
            return {"turn": turn.id, "to": 100 // schema, "mode": title}
    """
    room = PluginRoom(write_plugin(tmp_path, source))
    [tool] = room.hooks.tools
    assert (tool.name, tool.description, tool.needs_yes, tool.speaks) == (
        "heat",
        "Sets the heating.",
        True,
        True,
    )
    assert tool.parameters == {
        "type": "object",
        "required": ["schema"],
        "properties": {
            "schema": {"type": "integer", "description": "Degrees"},
            "title": {"type": "string", "enum": ["eco", "boost"], "default": "eco"},
        },
    }
    assert await tool.run(room.turn(), {"schema": "5"}) == '{"turn":"t1","to":20,"mode":"eco"}'
    with pytest.raises(ToolError, match="schema: Field required"):
        await tool.run(room.turn(), {})
    assert room.faults == []
    with pytest.raises(ToolError, match="The heat tool did not work"):
        await tool.run(room.turn(), {"schema": 0})
    assert "ZeroDivisionError" in room.faults[0]
