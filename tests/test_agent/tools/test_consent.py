import pytest

from agent.tools.consent import answer_in, question_for
from agent.tools.tool import Tool


@pytest.mark.parametrize(
    ("answer", "texts"),
    [
        (
            True,
            [
                "Yes",
                "Yeah, go ahead.",
                "Juniper, yes please!",
                "Please do.",
                "Ja, bitte.",
                "Oui, d’accord",
                "Sí.",
            ],
        ),
        (
            False,
            ["No", "No, thank you.", "Don't do it!", "Please do not.", "Never mind", "Nein", "Non merci."],
        ),
        (
            None,
            ["", "Thanks", "Juniper", "Yes, no", "Yes but wait", "Yesterday", "Do I?", "Not sure", "Say yes"],
        ),
    ],
)
def test_only_a_plain_yes_is_a_yes(answer, texts):
    assert {text: answer_in(text, "Juniper") for text in texts} == dict.fromkeys(texts, answer)


@pytest.mark.parametrize("language", ["en", "de", "es", "fr"])
def test_the_question_names_the_call_and_its_echo_is_no_yes(language):
    question = question_for(Tool("HassTurnOff", "", {}, None), {"name": "front door"}, language)
    assert "hass turn off, name: front door" in question
    words = question.split()
    assert not any(answer_in(" ".join(words[start:])) for start in range(len(words)))
