import pytest

from agent.lang.yes_no import answer_in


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
