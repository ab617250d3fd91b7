from agent.llm.history import HISTORY_TOKENS, recent, tokens_in
from agent.llm.prompt import Message


def conversation(turns):
    return [
        Message(role, f"Turn {turn}. " + "Some words. " * (1 + turn % 7))
        for turn in range(turns)
        for role in ("user", "assistant")
    ]


def test_old_history_goes_seldom_and_in_blocks():
    whole = conversation(100)
    windows = [recent(whole[:end], HISTORY_TOKENS) for end in range(2, 201, 2)]

    assert all(tokens_in(window) <= HISTORY_TOKENS and window[0].role == "user" for window in windows)
    assert [window[-1] for window in windows] == whole[1::2]
    assert 3 <= len({window[0] for window in windows}) <= 6
    assert min(map(len, windows[10:])) >= 12


def test_one_message_too_large_for_the_budget_is_dropped():
    later = conversation(1)
    assert recent([Message("user", "word " * 5000), *later], 100) == later


def test_unanswered_requests_do_not_pile_up():
    assert tokens_in(recent([Message("user", "Are you there?")] * 500, 100)) <= 100
