// The page's pure modules. test_source.py runs this file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { nextGate, QUIET_GATE } from "../../web/js/call/speech-gate.js";
import { countdown, daysOf, repeatText, ruleFor, timerName } from "../../web/js/countdown.js";
import { explained, runsOf, scoresInWords } from "../../web/js/decisions.js";
import { captureFault } from "../../web/js/faults.js";
import { runsIn, withoutMarkdown } from "../../web/js/markdown.js";
import { phaseOf } from "../../web/js/phase.js";
import { state } from "../../web/js/state.js";
import { timeOfDay } from "../../web/js/time-of-day.js";
import { historyOf, isSameUtterance, webAddress, withLive } from "../../web/js/transcript.js";

const CHROME = { system: "linux", browser: "chrome", installed: false };
const inCall = { ...state, call: "joined", agentState: "listening", microphoneSent: true };
const phase = (changes) => phaseOf({ ...inCall, ...changes }, CHROME).phase;
const told = (...events) =>
  historyOf(events.map(([type, turn_id, text], offset) => ({ type, turn_id, text, offset }))).map(({ text }) => text);

test("a request that went on replaces its first half and the reply to that", () => {
  const events = [
    ["heard", "a", "Turn on"],
    ["replied", "a", "What?"],
    ["heard", "a", "Turn on the lamp"],
  ];
  assert.deepEqual(told(...events, ["replied", "a", "Done"]), ["Turn on the lamp", "Done"]);
});

test("a reply that is journalled late stands beside its request", () => {
  assert.deepEqual(told(["heard", "a", "One"], ["heard", "b", "Two"], ["replied", "a", "Re"]), ["One", "Re", "Two"]);
});

test("clearing forgets the past, and noise and empty replies make no bubble", () => {
  assert.deepEqual(told(["heard", "a", "Old"], ["cleared"], ["ignored"], ["replied", "b", " "]), []);
});

test("live words change in place, and an empty ending withdraws them", () => {
  const live = withLive(
    [
      { key: "a", text: "Hel", at: "first" },
      { key: "b", text: "x" },
    ],
    { key: "a", text: "Hello" },
  );
  assert.deepEqual(live[0], { key: "a", text: "Hello", at: "first" });
  assert.deepEqual(withLive(live, { key: "a", text: "" }), [live[1]]);
});

test("a reply settles its own live words and no others", () => {
  const reply = (key, text) => ({ key, side: "assistant", text });
  assert.ok(isSameUtterance(reply("live", "Seven  da"), reply("kept", "Seven days.")));
  assert.ok(!isSameUtterance(reply("live", "Twelve"), reply("kept", "Seven days.")));
});

test("the orb promises to listen only when the microphone and an agent are both there", () => {
  assert.equal(phase({}), "listening");
  assert.equal(phase({ microphoneSent: false }), "connecting");
  assert.equal(phase({ agentState: "initializing" }), "waiting");
  assert.equal(phase({ agentState: null, agentOverdue: true }), "fault");
  assert.equal(phase({ call: "reconnecting" }), "reconnecting");
});

test("a voice that cannot be played is a fault, but a refused microphone does not hide a reply", () => {
  assert.equal(phase({ agentState: "speaking", playbackBlocked: true }), "fault");
  assert.equal(phase({ agentState: "speaking", microphoneProblem: "denied" }), "speaking");
});

test("each browser gets its own way to allow the microphone", () => {
  const platforms = ["ios safari", "ios chrome", "mac safari", "mac firefox", "android chrome", "windows chrome"];
  const remedies = platforms
    .map((name) => name.split(" "))
    .map(([system, browser]) => captureFault("Microphone", "denied", { system, browser }).remedy);
  assert.equal(new Set(remedies).size, platforms.length);
});

test("speech opens the gate; a knock and a steady fan do not hold it", () => {
  const after = (levels) => levels.reduce((gate, level, n) => nextGate(gate, level, n * 50), QUIET_GATE).voiced;
  const speech = Array.from({ length: 200 }, (_, n) => (n % 8 === 7 ? 0.2 : 0.7));
  assert.equal(after(speech), true);
  assert.equal(after([...speech, ...Array(20).fill(0)]), false);
  assert.equal(after([0, 0.9, 0]), false);
  assert.equal(after(Array(200).fill(0.5)), false);
});

test("a room that waits for its name rests through other talk, until it is named or follows up", () => {
  const wake = { room: "a", rooms: [{ name: "a", attention: "wake" }], voiced: true };
  assert.equal(phase(wake), "resting");
  assert.equal(phase({ ...wake, live: [{ side: "person", partial: true }] }), "hearing");
  assert.equal(phase({ ...wake, voiced: false, followUp: { seconds: 6 } }), "listening");
  assert.equal(phase({ ...wake, muted: true, voiced: false }), "muted");
  assert.equal(phase({ ...wake, holding: true }), "hearing");
});

test("a call keeps its first place and its arguments when a later turn ends it", () => {
  const call = { type: "tool", name: "unlock_door", call_id: "c" };
  const history = historyOf([
    { type: "heard", turn_id: "a", text: "Open up", offset: 1 },
    { ...call, turn_id: "a", status: "awaiting", arguments: { door: "front" } },
    { type: "heard", turn_id: "b", text: "Yes", offset: 3 },
    { ...call, turn_id: "b", status: "done", arguments: {} },
  ]);
  assert.deepEqual(
    history.map(({ text }) => text),
    ["Open up", "Unlock door", "Yes"],
  );
  assert.deepEqual([history[1].call.status, history[1].call.arguments], ["done", { door: "front" }]);
});

test("only a web page becomes a link", () => {
  for (const url of [" javascript:alert(1)", "data:text/html,x", "tel:123", "/api/rooms", "//example.org", ""])
    assert.equal(webAddress(url), null);
  assert.equal(webAddress("HTTPS://bank.example@other.example/a").host, "other.example");
});

test("a timer counts whole seconds up to its end, and a far alarm does not tick", () => {
  const after = (kind, ms) => countdown({ kind, due: new Date(ms).toISOString() }, 0);
  assert.deepEqual(after("timer", 59_200), { left: "1:00", changesInMs: 200 });
  assert.equal(after("timer", 11_400_000).left, "3:10:00");
  assert.equal(after("timer", -5).left, "Due");
  assert.deepEqual(after("alarm", 3_660_000), { left: null, changesInMs: 60_000 });
  assert.equal(after("reminder", 90_000).left, "1:30");
  assert.equal(timerName({ kind: "timer", label: "", seconds: 11_400 }), "3 h 10 min timer");
});

test("a repeat that ends keeps the name of its days, and says when", () => {
  const last = new Date(2031, 0, 17).toLocaleDateString([], { day: "numeric", month: "short" });
  assert.equal(repeatText("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;UNTIL=20310117"), `Weekdays until ${last}`);
  assert.equal(repeatText("FREQ=HOURLY;INTERVAL=8;UNTIL=20310117T040000Z"), "Every 8 hours");
  const daily = "FREQ=DAILY;UNTIL=20310117";
  assert.equal(ruleFor(daysOf(daily).slice(5), daily), "FREQ=WEEKLY;BYDAY=SA,SU;UNTIL=20310117");
});

test("a television's run of decisions is told once, and unknown reasons and scores are still shown", () => {
  const noise = { type: "ignored", reason: "not_named" };
  const runs = runsOf([noise, { type: "heard", source: "voice", text: "Hi" }, noise, { type: "heard" }, noise]);
  assert.deepEqual(
    runs.map(({ count }) => count),
    [2, 1, 1],
  );
  assert.deepEqual(explained({ type: "ignored", reason: "too_far" }, "Ada"), ["Too far", ""]);
  assert.equal(scoresInWords({ above_talk_db: -3.2, odd_one: 2 }), "3 dB quieter than other talk · Odd one 2");
});

test("Markdown loses its marks, also when a reply ends inside one", () => {
  const shown = {
    "## Plan\n\n* **Boil** it\n  - _slowly_\n---\n1. Use `a*b`": "Plan\n\n• Boil it\n  • slowly\n1. Use a*b",
    "| A | B |\n|---|:-:|\n| 1 | ~~2~~ |": "A · B\n1 · 2",
    "```py\nx = a**b  # **so**\n```\n> ***Done***": "x = a**b  # **so**\nDone",
    "See [the *tides*](https://example.org/a_(b)).": "See the tides.",
    "*a* and *b*, **one *two* three**": "a and b, one two three",
    "It is **very imp": "It is very imp",
  };
  for (const [written, plain] of Object.entries(shown)) assert.equal(withoutMarkdown(written), plain);
  assert.deepEqual(runsIn("**Hot**!"), [
    { text: "Hot", style: "strong" },
    { text: "!", style: undefined },
  ]);
});

test("sums, names and signs that only look like Markdown stay as they are", () => {
  for (const text of ["2 * 3 * 4", "2*3*4 or 2**8", "my_file_name.txt", "#1 is C#", "-5 degrees", "> 5 kg", "a | b"])
    assert.equal(withoutMarkdown(text), text);
});

test("a time has its zone only on a device whose clocks differ from the household's", () => {
  const [moment, own] = ["2030-01-02T12:00:00Z", Intl.DateTimeFormat().resolvedOptions().timeZone];
  const at = (zone) => timeOfDay(moment, zone, new Date(moment));
  assert.match(at("Pacific/Marquesas"), /2.30.*9.30/);
  assert.deepEqual([at(own), at("No/Where")], [at(null), at(null)]);
});

test("an outage leaves no line, unless it cost a request its answer", () => {
  const lost = { type: "fault", code: "agent_lost", message: "Lost", remedy: "", turn_id: "a" };
  const texts = (...events) => historyOf(events).map(({ text }) => text);
  assert.deepEqual(texts({ ...lost, code: "livekit_down", turn_id: null }), []);
  assert.deepEqual(texts(lost), ["Lost"]);
  assert.deepEqual(texts(lost, { type: "replied", kind: "answer", turn_id: "a", text: "Seven" }), ["Seven"]);
});

test("a reminder leaves a line only if it was heard elsewhere and not here", () => {
  const timer = { room: "study", kind: "reminder", label: "call Mum" };
  const lines = (heard_in) => historyOf([{ type: "timer", action: "rang", timer, heard_in }]).map(({ text }) => text);
  assert.deepEqual(lines(["front-hall"]), ["The reminder “call Mum” was not heard here. It rang in Front hall."]);
  assert.deepEqual([lines([]), lines(["study", "front-hall"])], [[], []]);
});
