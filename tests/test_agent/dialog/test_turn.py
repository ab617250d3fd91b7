from agent.dialog.turn import Turn
from agent.turns.addressing.rules import Verdict
from agent.turns.addressing.speech import Person
from agent.turns.utterance import Utterance


def test_a_request_is_journaled_with_its_own_reason_though_talk_went_on_while_the_model_judged_it():
    utterance = Utterance(
        Person("ada", "Ada"), 0, 1, stt_stream=None, text="Is it cold? I will put that in there."
    )
    verdict = Verdict("ask_model", "model", "Is it cold?")

    heard = Turn("Is it cold?", source="voice", utterance=utterance, verdict=verdict).heard_event(
        False, False
    )

    assert (heard.text, heard.reason) == ("Is it cold?", "model")
