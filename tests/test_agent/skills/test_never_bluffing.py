import pytest

from agent.dialog.history import History
from agent.skills.registry import router_for
from agent.skills.room_skills import RoomSkills
from agent.tools.bluff_guard import BluffGuard
from agent.tools.picking import ToolPicker
from agent.tools.tool import Tool
from roomtone import link
from roomtone.events import Heard, Replied, new_id
from tests.support.encoder import encoder
from tests.support.everyday_talk import Talk, router
from tests.support.plugin_room import EXAMPLES, PluginRoom
from tests.support.simulation import simulated


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("Will it be sunny on Saturday?", "weather"),
        ("Did I leave the oven on?", "home"),
        ("Put some Miles Davis on.", "media"),
        ("Has Priya answered my email?", "mail"),
        ("Text my sister that I'm late.", "messages"),
        ("What's in the news today?", "news"),
        ("How are Apple shares doing?", "prices"),
        ("Is there much traffic on the way to work?", "traffic"),
        ("Order me a large pizza.", "orders"),
        ("Send an email to Sam saying " + "that it is all arranged, " * 100, "mail"),
    ],
)
async def test_what_is_not_connected_gets_one_true_sentence(say, text, topic):
    assert "not connected" in await say(text)
    (decision,) = say.route.decisions
    assert (say.route.skill, say.route.steps[0].request.action, decision.reason) == (
        "unavailable",
        topic,
        "meaning",
    )


@pytest.mark.parametrize(
    "text", ["Why is the sea salty?", "How do I poach an egg?", "Who painted the Mona Lisa?"]
)
async def test_talk_goes_to_the_model_with_its_reason(say, text):
    assert await say(text) is None
    assert [(one.skill, one.intent) for one in say.route.decisions] == [("talk", "talk")]


async def test_a_follow_up_gets_the_same_sentence(say):
    assert await say("What's the weather like?") == await say("And tomorrow?")


async def test_what_can_be_done_is_done_and_the_rest_is_told_or_passed_on(say):
    said = await say("Set a timer for ten minutes and turn off the lights.")
    assert said.startswith("Timer set for 10 minutes. I can't control") and say.route.skill == "timers"
    assert await say("Add jam to the list and tell me a joke.") == "Added jam to the shopping list."
    assert say.route.rest == "tell me a joke."


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("Turn off the lights and tell the study dinner is ready.", ["unavailable", "intercom"]),
        ("Play some jazz and remember that the ladder is in the shed.", ["unavailable", "memory"]),
        ("Check the forecast and switch on the lamp.", ["unavailable", "unavailable"]),
        ("Email the team and tell everyone that lunch is off.", ["unavailable"]),
    ],
)
async def test_a_request_is_not_lost_behind_one_that_cannot_be_served(say, text, skills):
    await say(text)
    assert [one.skill for one in say.route.decisions] == skills


async def ask(room, text):
    turn_id = new_id()
    await room.done(link.Ask(turn_id=turn_id, text=text, speaker="Ada", asker="key"))
    return await room.wait_for_event("replied", turn_id=turn_id)


@simulated
async def test_what_only_the_household_knows_is_not_made_up(room, llm, monkeypatch):
    monkeypatch.setattr("agent.skills.memory.recall.RECALL_WAIT_S", 30)  # The machine may be busy.
    llm.responder = lambda _: "The model's answer."
    await room.join(microphone=False, persona="The wifi password is heron.")
    assert (await ask(room, "What's the code for the gate?"))["skill"] == "talk"
    room.has_tools = False

    for text in ("What is my locker number?", "Where did I park?", "Where did I park?"):
        reply = await ask(room, text)
        assert (reply["text"], reply["skill"]) == ("I don't know. Nobody has told me.", "memory")
    assert (await ask(room, "What's the wifi password?"))["skill"] == "talk"
    assert "Nobody" not in str(llm.requests[-1])

    await ask(room, "They gave me locker 41 today.")
    assert (await ask(room, "What is my locker number?"))["skill"] == "talk"


async def test_a_tool_that_could_serve_comes_first(say):
    picker = ToolPicker(router().classifier)
    tools = [Tool("get_forecast", "The forecast for a town", {}, None), Tool("roll", "Throws dice", {}, None)]
    say.skills = RoomSkills(
        router(),
        say.api,
        say,
        say.kept,
        lambda context: bool(picker.pick(context.request, tools).tools),
    )
    assert (await say("Will it rain tomorrow?"), say.route.decisions[0].reason) == (None, "tool")
    assert "not connected" in await say("Play some jazz.")


def test_the_model_never_sees_such_a_turn():
    history = History(
        event
        for turn, skill in (("1", "unavailable"), ("2", "talk"))
        for event in (
            Heard(turn_id=turn, text=turn, speaker="Ada"),
            Replied(turn_id=turn, text=skill, spoken="", skill=skill),
        )
    )
    assert [message.text for message in history.messages()] == ["2", "talk"]


@pytest.mark.parametrize(
    ("reply", "is_kept"),
    [
        ("I'm sorry for the confusion, but as a voice assistant with no internet, I can't say.", False),
        ("I apologize, but as a text-based AI I have no access to that.", False),
        ("I'm sorry to hear about your cat.", True),
        ("She works as an assistant at the library.", True),
    ],
)
def test_nor_its_own_stock_refusal_which_it_would_repeat(reply, is_kept):
    turn = Heard(turn_id="1", text="Otters?", speaker="Ada"), Replied(turn_id="1", text=reply, spoken="")
    assert bool(History(turn).messages()) == is_kept


async def test_help_names_only_what_this_asker_has(say):
    member = await say("What can you do?")
    guest = await Talk(say.api, "study", asker="guest-1")("What sort of things can I ask you?")
    assert "lists" in member and "weather" not in member
    assert "timers" in guest and "lists" not in guest


def spoken(request, reply, language="en"):
    guard = BluffGuard(request, language)
    return "".join(map(guard.passed, reply)) + guard.rest(), guard.has_caught


@pytest.mark.parametrize(
    ("asked", "reply", "kept"),
    [
        ("Get me going early on Wednesdays", "Sure, I will wake you at 6:30 every Wednesday.", "Sure,"),
        ("Lamp please", "I've turned the lamp on. Enjoy!", ""),
        ("Turn off the big lamp", "The big lamp in the hall has been turned off.", ""),
        ("Send it to Jo", "Okay, sending it now.", "Okay,"),
        ("Yes please", "Your alarm is set for seven.", ""),
        ("Put that down somewhere", "Done.", ""),
        ("Forget about the latter.", "I'll forget about the last thing you said.", ""),
        ("Set the thing", "Timer set for 5 minutes.", ""),
    ],
)
def test_a_claim_to_have_acted_is_never_spoken(asked, reply, kept):
    text, has_caught = spoken(asked, reply)
    assert (text.strip(), has_caught) == (kept, True)


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Where is Amélie set?", "The film is set in Paris, and was sent to Cannes."),
        ("Set the scene", "I can't set that, but shall I set a timer?"),
        ("Tell me a story", "I turned off the light, and slept."),
        ("How do I make tea?", "Boil water. Adding milk is optional. I'd add lemon."),
    ],
)
def test_other_answers_pass_whole(asked, reply):
    assert spoken(asked, reply) == (reply, False)


def test_claims_are_known_in_other_languages():
    assert spoken("Weck mich", "Ich habe den Wecker gestellt.", "de") == ("", True)


async def test_a_plug_ins_skill_is_found_by_meaning_and_named(say):
    plugins = PluginRoom(EXAMPLES / "dice.py").plugins
    say.skills = RoomSkills(router_for(encoder(), plugins.skills), say.api, say, say.kept)

    for text in ("Flip a coin.", "Could you toss a coin for us?"):
        assert await say(text) in ("Heads.", "Tails.") and say.route.skill == "dice"
    assert await say("Who was the first king to mint a coin?") is None
    assert (await say("Set a timer for a minute.")).startswith("Timer set")
