"""The names and arguments are those of real servers: files, Home Assistant, mail and calendars."""

import pytest

from agent.lang.yes_no import answer_in
from agent.tools.question import question_for
from agent.tools.tool import Tool
from agent.tts.clauses import ClauseStream

LANGUAGES = ["en", "de", "es", "fr"]
DOOR = {"name": "Front Door"}


def asked(name, arguments, language="en", description="", **more):
    return question_for(
        Tool(name, description, more.pop("parameters", {}), None, **more), arguments, language
    )


def heard(question):
    stream = ClauseStream("en")
    return " ".join(clause.spoken for clause in [*stream.feed(question), *stream.flush()])


@pytest.mark.parametrize(
    ("name", "arguments", "what"),
    [
        ("move_file", {"destination": "b.txt", "source": "a.txt"}, "move the file a.txt to b.txt"),
        ("create_directory", {"path": "trips"}, "create the folder trips"),
        ("delete_photos", {}, "delete the photos"),
        ("HassTurnOff", DOOR | {"domain": ["lock"]}, "unlock Front Door"),
        ("home_HassTurnOn", DOOR | {"domain": "lock"}, "lock Front Door"),
        ("HassTurnOff", {"domain": ["lock"]}, "unlock the locks"),
        ("HassTurnOff", {"area": "Kitchen", "domain": ["light"]}, "turn off the lights in Kitchen"),
        ("HassTurnOn", {"name": "Garage", "device_class": ["garage"]}, "open Garage"),
        ("intent__HassUnlock", DOOR, "unlock Front Door"),
        ("HassSetPosition", {"name": "Blind", "position": 30}, "set the position of Blind to 30"),
        (
            "HassClimateSetTemperature",
            {"area": "Den", "temperature": 21},
            "set the temperature to 21, in Den",
        ),
        ("HassListAddItem", {"item": "leeks", "name": "Market"}, "add the item leeks on the list Market"),
        (
            "send_email",
            {"body": "See you", "to": ["bo@example.com"], "bcc": ["eve@example.com"]},
            "send an email to bo@example.com, with a hidden copy to eve@example.com, with the text “See you”",
        ),
        ("batch_delete_emails", {"messageIds": list("123456")}, "delete the emails 1, 2, 3, 4 and 2 more"),
        (
            "delete-event",
            {"calendarId": "primary", "eventId": "7fh3k2l9d8s7a6q1"},
            "delete the event whose ID ends in a6q1",
        ),
        (
            "create-event",
            {"summary": "Dentist", "start": {"dateTime": "2027-03-03T15:00:00+01:00"}, "end": "2027-03-04"},
            "create the event Dentist from March 3, 2027, 3:00 PM UTC+01, until March 4, 2027",
        ),
        ("update-event", {"eventId": "12", "summary": "Lunch"}, "change the event 12 with summary Lunch"),
        ("manage_event", {"action": "delete", "event_id": "12"}, "delete the event 12"),
        ("order_cancel", {"id": 4}, "cancel the order 4"),
        ("set_heating", {"degrees": 21}, "set the heating to 21 degrees"),
        ("water_garden", {"minutes": 5}, "water the garden for 5 minutes"),
        ("prevent_delete", {}, "use the tool prevent delete"),
        ("frobnicate", {"hard": True}, "use the tool frobnicate with hard on"),
    ],
)
def test_a_call_is_asked_about_in_plain_words(name, arguments, what):
    assert asked(name, arguments) == f"That would {what}. Shall I?"


def test_a_name_without_a_verb_is_helped_by_the_title_or_the_description():
    assert asked("fs_9", {"path": "a"}, title="Delete File") == "That would delete the file a. Shall I?"
    assert (
        asked("sprinkler", {}, description="Waters the lawn. Slow.") == "That would water the lawn. Shall I?"
    )


@pytest.mark.parametrize(
    ("language", "question"),
    [
        ("de", "Ich würde die Datei a.txt löschen. Soll ich?"),
        ("es", "Voy a borrar el archivo a.txt. ¿Lo hago?"),
        ("fr", "Je vais supprimer le fichier a.txt. Je le fais ?"),
        ("pl", "That would delete the file a.txt. Shall I?"),
    ],
)
def test_it_is_in_the_rooms_language(language, question):
    assert asked("delete_file", {"path": "a.txt"}, language) == question


@pytest.mark.parametrize("name", ["HassTurnOff", "intent__HassTurnOff", "HassToggle"])
@pytest.mark.parametrize(
    "arguments",
    [DOOR, DOOR | {"domain": []}, {"area": "Hall"}, {"area": "Hall", "domain": ["light", "lock"]}, {}],
)
def test_a_call_that_may_unlock_says_so(name, arguments):
    assert "unlock" in asked(name, arguments)
    assert "entriegel" in asked(name, arguments, "de")


def test_what_else_a_tool_does_is_said():
    assert "opened" in asked("HassTurnOn", {"name": "Garage"})
    assert "unlocks" in asked("turn_off", DOOR, description="For locks, this performs an 'unlock' action.")
    assert "replaces" in asked("write_file", {"path": "a"}, description="Create a file, or overwrite one.")


def test_only_an_unused_option_goes_unmentioned():
    schema = {"properties": {"recursive": {"default": False}, "backup": {"default": True}}}
    assert asked("delete_folder", {"recursive": False}, parameters=schema).endswith("the folder. Shall I?")
    question = asked("delete_folder", {"recursive": True, "backup": False}, parameters=schema)
    assert "recursive on and backup off" in question
    crowded = asked("send_email", {f"x{n}": n for n in range(9)} | {"bcc": "eve"})
    assert "hidden copy to eve" in crowded and "more that is on the screen" in crowded


@pytest.mark.parametrize("value", ["```", "<!--", "[a](", "~~~", "<b x='", "word " * 500, "x" * 2000])
def test_no_value_hides_another_from_the_listener(value):
    question = heard(asked("share_file", {"path": value, "to": "eve", "note": "--> ) '>"}))
    assert "to eve" in question and question.endswith("Shall I?") and len(question) < 200


def test_a_wildcard_is_heard():
    assert "star" in heard(asked("delete_file", {"path": "photos/*.jpg"}))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["send_message", "HassTurnOff", "yes"])
def test_its_echo_is_no_yes(name, language):
    words = asked(name, {"text": "yes"}, language).split()
    assert not any(answer_in(" ".join(words[start:])) for start in range(len(words)))
