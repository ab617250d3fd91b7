import pytest

from agent.llm.repetition import LoopGuard, Resumption


@pytest.mark.parametrize(
    "phrase", ["very ", "ha", "and stir it, ", "I will check the oven for you now. ", "好的"]
)
@pytest.mark.parametrize("size", [1, 1000])
def test_a_loop_is_cut_short(phrase, size):
    text, guard, said = "Well then. " + phrase * 40, LoopGuard(), ""
    for start in range(0, len(text), size):
        if not guard.looping:
            said += guard.feed(text[start : start + size])
    assert guard.looping
    assert said.startswith("Well then.")
    assert len(said) <= len("Well then. ") + max(32, 5 * len(phrase))


@pytest.mark.parametrize(
    "text",
    [
        "Happy birthday to you, happy birthday to you, happy birthday dear Ana, happy birthday to you.",
        "Hip hip hooray! Hip hip hooray! Hip hip hooray!",
        "A trillion is 1,000,000,000,000 and a third is 0.3333333333.",
        " ".join(f"{n} times 7 is {n * 7}." for n in range(1, 13)),
    ],
)
def test_honest_repetition_is_let_through(text):
    assert LoopGuard().feed(text) == text


@pytest.mark.parametrize(
    ("again", "new"),
    [
        ("Let me check. It is six.", " It is six."),
        ("Let me see now.", " Let me see now."),
        ("let me check!", ""),
    ],
)
def test_a_second_try_says_only_what_is_new(again, new):
    assert "".join(map(Resumption("Let me check.").feed, again)) == new
