"""The page shows what is so: what was saved, what is on its way, and what was said."""

from playwright.async_api import expect

from roomtone.events import Fault, Heard, Replied
from tests.support.seeding import seed

ANDROID = "Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 Chrome/156.0.0.0 Safari/537.36"
STORY = (
    "Once upon a time a small boat sailed far out over the wide green sea. Its captain was a goat who had "
    "never learnt to swim. On Monday they passed an island made of salt, where gulls kept a library. "
    "A storm took their mast, so they rigged a tablecloth between two oars. Whales came up at dusk to ask "
    "for news of the mountains. Nobody aboard knew any, but the cook invented plenty. After forty days a "
    "lighthouse blinked in the west, and the whole crew argued about whose turn it was to wave. They landed "
    "in time for supper, sold the tablecloth to a museum, and bought a farm with a very small pond."
)
# Only the clock of the page's own deadlines. Moving its timers too would time out the connection.
A_MINUTE_PASSES = """async () => {
  const now = performance.now.bind(performance);
  performance.now = () => now() + 60_000;
  await new Promise((noticed) => setTimeout(noticed, 200));
}"""
WATCH_OUTPUTS = """() => {
  window.microphonesAtOutput = [];
  window.AudioContext = class extends AudioContext {
    constructor(options) {
      super(options);
      microphonesAtOutput.push(instruments.liveTracks("audio").length);
    }
  };
}"""


async def test_a_failed_save_goes_back_and_an_open_edit_outlasts_other_changes(screen, house, bare_household):
    page = screen.page
    milk = await house.api("POST", "/api/lists/shopping", {"text": "milk"})
    eggs = await house.api("POST", "/api/lists/shopping", {"text": "eggs"})
    await house.api("POST", "/api/lists/shopping", {"text": "tea"})
    await screen.tap("Lists", "Edit milk")
    edit = page.get_by_label("Item", exact=True)
    await edit.fill("oat milk")
    await page.get_by_role("checkbox", name="tea").check()
    await house.api("DELETE", f"/api/lists/shopping/{milk['id']}")
    await house.api("PATCH", f"/api/lists/shopping/{eggs['id']}", {"done": True})
    await expect(page.get_by_role("checkbox", name="eggs")).to_be_checked()
    await expect(edit).to_have_value("oat milk")
    await screen.tap("Save")
    await expect(page.get_by_role("checkbox", name="oat milk")).to_be_visible()

    await page.route(
        "**/api/**", lambda route: route.abort() if route.request.method == "PATCH" else route.continue_()
    )
    await page.get_by_role("checkbox", name="tea").click()
    await screen.says("Not saved. The box did not answer")
    await expect(page.get_by_role("checkbox", name="tea")).to_be_checked()

    await screen.tap("Close", "Settings", "Persona")
    await page.get_by_role("radio", name="Butler").click()
    await expect(page.get_by_role("radio").first).to_be_checked()
    await page.get_by_label("Your own persona").fill("Be brief.")
    await screen.tap("Use these words")
    await screen.says("These words are not in use.")

    await screen.tap("Back", "Voice and language")
    await page.get_by_role("slider", name="Rate").fill("2")
    await expect(page.get_by_role("slider", name="Rate")).to_have_attribute("aria-valuetext", "1×")
    await page.get_by_role("combobox", name="Language").select_option(label="French")
    await expect(page.get_by_role("combobox", name="Language")).to_have_value("en")


async def test_an_answer_is_seen_coming_and_is_shown_without_its_markdown(screen, house, room, llm):
    page = screen.page
    llm.first_token_s = 1.5
    await screen.type("Hello")
    await screen.shows("thinking")
    await screen.shows("idle")

    written = "# Tea\n* **Boil** it, see [how](https://example.org/) or [not](javascript:void(0))"
    outage = Fault(code="livekit_down", message="LiveKit is down.", remedy="Wait.")
    seed(house, room, [Heard(text="2 *and* 3", speaker="Ada"), Replied(text=written, spoken="Tea"), outage])
    await page.reload()

    await expect(screen.bubbles().last).to_have_text("Tea • Boil it, see how (example.org) or not")
    await expect(screen.bubbles("person").last).to_have_text("2 *and* 3")
    await expect(page.locator(".words strong")).to_have_text(["Tea", "Boil"])
    await expect(page.locator(".words a")).to_have_attribute("href", "https://example.org/")


async def test_a_message_waits_its_turn_and_a_lost_agent_leaves_its_words(screen, house, room, llm):
    page = screen.page
    llm.responder = lambda body: STORY
    await screen.join()
    other = await house.join(room, "Grace", microphone=False)
    await other.type("Tell a story")
    await expect(screen.bubbles("assistant")).to_contain_text("Once upon a time")

    # It is held back here, as it is in an agent's queue: sent, and not yet in the journal.
    await page.evaluate("void (LivekitClient.LocalParticipant.prototype.sendText = async () => {})")
    await screen.type("And then?")
    await expect(page.locator(".mark", has_text="Waiting")).to_be_visible()
    await page.evaluate(A_MINUTE_PASSES)
    await expect(page.get_by_label("Message")).to_have_value("")
    await expect(page.locator(".mark", has_text="Waiting")).to_be_visible()

    llm.first_token_s = 60
    killed = house.kill("agent")
    await house.wait_for_restart("agent", killed)
    await expect(page.locator(".assistant", has_text="Once upon").locator(".mark")).to_have_text(
        "Interrupted"
    )
    await page.evaluate(A_MINUTE_PASSES)
    await expect(page.get_by_label("Message")).to_have_value("And then?")
    await expect(screen.bubbles("assistant").first).to_contain_text("Once upon a time")
    await expect(screen.bubbles("fault")).to_have_count(0)


async def test_android_opens_the_microphone_first_and_says_how_to_keep_the_screen_on(house, browser, room):
    screen = await browser.paired(house, room, user_agent=ANDROID, scripted_microphone=False)
    page = screen.page
    await page.evaluate(WATCH_OUTPUTS)
    await screen.join()
    assert min(await page.evaluate("microphonesAtOutput")) > 0
    await screen.start_listening()
    await screen.type("Hello")
    await screen.wait_for_sound()
    await screen.tap("Hang up")

    await page.evaluate("instruments.savesBattery = true")
    await screen.tap("Settings", "When it answers")
    await page.get_by_label("This device stays in this room").click()
    await expect(page.locator(".callout")).to_contain_text("Turn off Battery Saver")
    await screen.tap("Close")
    await expect(page.locator("#notice")).to_contain_text("Stay awake")
    await page.evaluate("instruments.savesBattery = false")
    await screen.tap("Settings", "Close")
    await expect(page.locator("#notice")).to_be_hidden()
