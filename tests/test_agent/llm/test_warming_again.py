from contextlib import aclosing

from agent.llm.client import LlmClient
from agent.llm.prompt import Message, Prompt
from roomtone.model_choice import ModelChoice
from tests.support.scripted_model import ScriptedModel

OPENING = Prompt("You are Juniper.", ())
CONVERSATION = Prompt("You are brief.", (Message("user", "Hello.", "Ana"), Message("assistant", "Hi.")))


async def test_a_restarted_server_reads_the_latest_conversation_of_any_room():
    async with ScriptedModel() as server:
        choice = ModelChoice(server.url, "scripted")
        async with aclosing(LlmClient(choice)) as worker, aclosing(LlmClient(choice)) as room:
            await room.warm(CONVERSATION)
            await worker.warm_again(OPENING)

    first, again = server.warmups
    assert again == first and "Hello." in str(again)
