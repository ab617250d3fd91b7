import pytest

from agent.tools.arguments import flaw_in, mended

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}


def schema_of(wanted, **more):
    colour = {"enum": ["red", "green"]}
    return {"type": "object", "properties": {"a": wanted}, "$defs": {"Colour": colour}, **more}


@pytest.mark.parametrize(
    ("wanted", "given", "meant"),
    [
        ({"anyOf": [INTEGER, {"type": "null"}]}, "50", 50),
        ({"type": ["number", "null"]}, "0.5", 0.5),
        (INTEGER, "0", 0),
        ({"type": "boolean"}, "False", False),
        (TEXT, 7, "7"),
        (TEXT, ["tea"], "tea"),
        (TEXTS, "leeks", ["leeks"]),
        (TEXTS, "7", ["7"]),
        (TEXTS, '["a", 1]', ["a", "1"]),
        ({"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/Colour"}}]}, "Red", ["red"]),
        ({"type": "object", "properties": {"n": INTEGER, "m": INTEGER}}, {"n": "1", "m": None}, {"n": 1}),
        ({"anyOf": [INTEGER, TEXT]}, "50", "50"),
        (TEXT, "", ""),
    ],
)
def test_a_slip_with_one_meaning_is_mended(wanted, given, meant):
    assert mended({"a": given}, schema_of(wanted)) == {"a": meant}


@pytest.mark.parametrize("filler", [None, "", "null"])
@pytest.mark.parametrize("wanted", [INTEGER, TEXTS, {"$ref": "#/$defs/Colour"}])
def test_a_filler_is_left_out_unless_the_argument_is_required(wanted, filler):
    assert mended({"a": filler}, schema_of(wanted)) == {}
    required = schema_of(wanted, required=["a"])
    assert flaw_in(mended({"a": filler}, required), required)


@pytest.mark.parametrize(
    ("wanted", "given"),
    [(INTEGER, "many"), ({"type": "number"}, "NaN"), (TEXT, ["a", "b"]), (TEXTS, '["a", '), (TEXT, True)],
)
def test_anything_else_is_left_for_the_model_to_correct(wanted, given):
    assert mended({"a": given}, schema_of(wanted)) == {"a": given}
    assert flaw_in({"a": given}, schema_of(wanted))


def test_a_broken_schema_changes_nothing():
    assert mended({"a": "1"}, schema_of({"$ref": "#/nowhere"})) == {"a": "1"}
