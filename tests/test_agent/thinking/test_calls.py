import pytest

from agent.thinking.calls import Call, assembled
from agent.thinking.chunks import delta_in
from agent.thinking.leaked_calls import leaked_calls

BOTH = [Call("f", {"a": 1}), Call("f", {"a": 2})]


def piece(arguments, name=None, **more):
    return {"function": {"name": name, "arguments": arguments}, **more}


def calls_in(*pieces, hit_cap=False):
    deltas = [delta_in({"choices": [{"delta": {"tool_calls": [piece]}}]}) for piece in pieces]
    return assembled([fragment for delta in deltas for fragment in delta.tool_call], hit_cap=hit_cap)


@pytest.mark.parametrize(
    "pieces",
    [
        [
            piece('{"a"', "f", index=0),
            piece('{"a"', "f", index=1),
            piece(":1}", index=0),
            piece(":2}", index=1),
        ],
        [piece('{"a":1}', "f", index=0, id="x"), piece('{"a":2}', "f", index=0, id="x")],
        [piece('{"a"', "f", id="x"), piece(":1}"), piece("", "f", id="y"), piece('{"a":2}')],
        [piece('{"a"', "f", index=0), piece(":1}", "f", index=0), piece('{"a":2}', "f", index=1)],
        [piece({"a": 1}, "f"), piece('"{\\"a\\": 2}"', "f")],
    ],
    ids=["interleaved", "one number", "no numbers", "name repeated", "not text, and encoded twice"],
)
def test_calls_are_told_apart_however_a_server_streams_them(pieces):
    calls = calls_in(*pieces)
    assert calls == BOTH
    assert calls[0].id != calls[1].id


@pytest.mark.parametrize("arguments", ['{"a": ', "[1]", "a=1", '{"a": NaN}', '{"a": "\\ud83d"}'])
def test_arguments_that_cannot_be_read_are_a_flaw(arguments):
    assert "JSON" in calls_in(piece(arguments, "f"))[0].flaw


@pytest.mark.parametrize("rest", ["", '{"a": "lo'])
def test_only_the_call_that_the_cap_cut_off_is_lost(rest):
    whole, cut = calls_in(piece("", "f", index=0), piece(rest, "g", index=1), hit_cap=True)
    assert whole == Call("f")
    assert "cut off" in cut.flaw


@pytest.mark.parametrize(
    "text",
    [
        "<|tool_call>call:f{a:1}<tool_call|><|tool_call>call:f{a:2}<tool_call|><|tool_response>call:f{a:3}",
        "call:f{a:1} call:f{a:2} call:f{a:",
        '<tool_call>[{"name": "f", "arguments": {"a":1}}, {"name": "f", "parameters": {"a":2}}]</tool_call>',
        '{"function": {"name": "f", "arguments": "{\\"a\\": 1}"}}\n{"name": "f", "arguments": {"a":2}} Done',
    ],
)
def test_calls_are_read_from_text(text):
    assert leaked_calls(text) == BOTH


def test_gemmas_quotes_may_hold_anything():
    [call] = leaked_calls('call:f{q:<|"|>a: "b", {c<|"|>,n:{on:true,l:[-1.5,<|"|><|"|>]}}')
    assert call.arguments == {"q": 'a: "b", {c', "n": {"on": True, "l": [-1.5, ""]}}
