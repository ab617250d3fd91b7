import asyncio

from agent.dialog.line_queue import LineQueue
from agent.dialog.turn import Line, Reply
from agent.tts.allowance import Batching
from agent.tts.clauses import Clause


def queue_of(*texts, kind="answer"):
    lines, reply = LineQueue(), Reply()
    for text in texts:
        lines.put_nowait(Line(reply, Clause(text, text.strip(), text.strip().endswith(".")), kind))
    return lines, reply


async def next_clause(lines, batching):
    await lines.extend(line := await lines.get(), batching, unplayed_s=0)
    return line.clause


async def test_lines_that_wait_are_joined_up_to_the_limit_and_none_is_lost():
    lines, _ = queue_of("Well, ", "it rains. ", "Take a coat, ", "or stay in.")
    assert await next_clause(lines, Batching(20)) == Clause("Well, it rains. ", "Well, it rains.", True)
    assert await next_clause(lines, None) == Clause("Take a coat, ", "Take a coat,", False)
    assert (await next_clause(lines, Batching(20))).written == "or stay in."


async def test_a_thrifty_first_line_waits_for_the_end_of_the_reply():
    lines, reply = queue_of("Well, ")
    joining = asyncio.create_task(next_clause(lines, Batching(200, first_wait_s=600)))
    await asyncio.sleep(0)
    lines.put_nowait(Line(reply, Clause("no.", "no.", True), "answer"))
    lines.put_nowait(None)
    assert (await joining).spoken == "Well, no."
    assert await lines.get() is None


async def test_holding_words_wait_for_nothing_and_a_notice_is_not_joined_to_an_answer():
    lines, reply = queue_of("One moment.", kind="holding")
    assert (await next_clause(lines, Batching(200, 600))).written == "One moment."
    for text, kind in (("It is", "answer"), ("Sorry.", "notice")):
        lines.put_nowait(Line(reply, Clause(text, text, False), kind))
    assert (await next_clause(lines, Batching(200, 600))).written == "It is"
