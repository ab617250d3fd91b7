import pytest

from agent.llm.calls import ToolCall, assembled
from agent.llm.chunks import delta_in
from agent.llm.leaked_calls import leaked_calls

BOTH = [ToolCall("f", {"a": 1}), ToolCall("f", {"a": 2})]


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
    assert whole == ToolCall("f")
    assert "cut off" in cut.flaw


@pytest.mark.parametrize(
    "text",
    [
        "<|tool_call>call:f{a:1}<tool_call|><|tool_call>call:f{a:2}<tool_call|><|tool_response>call:f{a:3}",
        "call:f{a:1} call:f{a:2} call:f{a:",
        '<tool_call>[{"name": "f", "arguments": {"a":1}}, {"name": "f", "parameters": {"a":2}}]</tool_call>',
        '{"function": {"name": "f", "arguments": "{\\"a\\": 1}"}}\n{"name": "f", "arguments": {"a":2}} Done',
        '{"arguments": {"a": 1}, "name": "f"}{"tool": "f", "args": {"a": 2}}',
        '{"tool_calls": [{"function": {"name": "f", "arguments": {"a": 1}}}, {"name": "f", "a": 2}]}',
        "{'name': 'f', 'arguments': {'a': 1}}; {'action': 'f', 'action_input': {'a': 2}}",
        '<function=f>{"a": 1}</function><function=f>{"a": 2}</function>',
        '[TOOL_CALLS]f[ARGS]{"a": 1}[TOOL_CALLS]f[CALL_ID]a1b2c3d4e[ARGS]{"a": 2}',
        '<｜tool▁call▁begin｜>function<｜tool▁sep｜>f\n```json\n{"a": 1}\n```<｜tool▁call▁end｜>'
        '<｜tool▁call▁begin｜>f<｜tool▁sep｜>{"a": 2}<｜tool▁call▁end｜>',
        '<|tool_call_begin|>functions.f:0<|tool_call_argument_begin|>{"a": 1}<|tool_call_end|>'
        '<|tool_call_begin|>functions.f:1<|tool_call_argument_begin|>{"a": 2}<|tool_call_end|>',
        "[f(a=1), f(a=2)]",
        "```tool_code\nprint(default_api.f(a=1))\nf(\n  a=2,\n)\n```",
    ],
)
def test_calls_are_read_from_text(text):
    assert leaked_calls(text) == BOTH


def test_gemmas_quotes_may_hold_anything():
    [call] = leaked_calls('call:f{q:<|"|>a: "b", {c<|"|>,n:{on:true,l:[-1.5,<|"|><|"|>]}}')
    assert call.arguments == {"q": 'a: "b", {c', "n": {"on": True, "l": [-1.5, ""]}}


@pytest.mark.parametrize(
    "text",
    [
        "<tool_call>\n<function=get-it>\n<parameter=q>\ng(x=1) {}\n</parameter>\n</function>\n</tool_call>",
        '<function_calls><invoke name="get-it"><parameter name="q">g(x=1) {}</parameter></invoke>',
        "<tool_call>get-it\n<arg_key>q</arg_key>\n<arg_value>g(x=1) {}</arg_value>\n</tool_call>",
        '[get-it(q="g(x=1) {}")]',
    ],
)
def test_a_call_inside_a_value_is_only_a_value(text):
    assert leaked_calls(text) == [ToolCall("get-it", {"q": "g(x=1) {}"})]


@pytest.mark.parametrize("text", ["[f(1)]", "[f(a=open('x'))]", "[f(a=b)]", "[f(a=1e999)]"])
def test_python_that_is_more_than_named_values_is_a_flaw(text):
    [call] = leaked_calls(text)
    assert call.flaw and not call.arguments


@pytest.mark.parametrize(
    "pieces",
    [
        [piece("{}", "roll", index=0), piece("{}", "roll", index=1)],
        [piece("{}", "roll", index=0, id="x"), piece("{}", "roll", index=0, id="x")],
        [piece("", "roll", id="x"), piece("", "roll", id="y")],
        [piece("", "roll", index=0), piece("{}", index=0), piece("", "roll", index=0), piece("{}", index=0)],
    ],
)
def test_two_equal_calls_are_two(pieces):
    first, second = calls_in(*pieces)
    assert first == second == ToolCall("roll") and first.id != second.id


def test_two_equal_calls_in_text_are_two():
    first, second = leaked_calls("<|tool_call>call:roll{}<tool_call|>" * 2)
    assert first == second == ToolCall("roll") and first.id != second.id


def test_a_name_that_is_repeated_at_the_end_is_no_second_call():
    assert calls_in(piece("{}", "roll", index=0), piece("", "roll", index=0)) == [ToolCall("roll")]
