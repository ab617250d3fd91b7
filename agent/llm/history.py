"""Which part of a conversation the model is given."""

from collections.abc import Sequence

from agent.llm.prompt import Message

# With the longest persona, request and reply this still fits the 4096 tokens that Ollama gives a model.
# More, and a server whose cache another room has taken needs over 8 s of CPU to read it all again.
HISTORY_TOKENS = 1200
_BYTES_PER_TOKEN = 3.5
_TOKENS_AROUND_A_MESSAGE = 6


def tokens_in(messages: Sequence[Message]) -> int:
    """An estimate. Counting bytes makes it hold for scripts in which each character is a token."""
    return sum(
        _TOKENS_AROUND_A_MESSAGE + int(len(message.text.encode(errors="replace")) / _BYTES_PER_TOKEN)
        for message in messages
    )


def recent(past: Sequence[Message], budget: int) -> Sequence[Message]:
    """The end of `past` that fits in `budget` tokens.

    Dropping one old message a turn would make the server read everything again on every turn. So the start
    stays put until the budget is full, and then two thirds go at once. The coming request plays no part,
    which lets the server read the new prefix before it is needed.
    """
    sizes = [tokens_in([message]) for message in past]
    start = size = last_request = 0
    for index, message in enumerate(past):
        size += sizes[index]
        if message.role == "user":
            last_request = index
        if size <= budget:
            continue
        # The latest exchange stays if it fits at all, and what stays begins with a person's words.
        while start < last_request and (size > budget // 3 or past[start].role != "user"):
            size -= sizes[start]
            start += 1
        if size > budget:
            start, size = index + 1, 0
    return past[start:]
