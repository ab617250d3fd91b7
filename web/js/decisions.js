// Why speech was taken or ignored, in plain words. Pure.

/** @import { Decision, JournalEvent } from "./types.js" */
import { humanised } from "./state.js";

/** @typedef {[title: string, advice: string]} Explanation */

/** @param {string} name @returns {Record<string, Explanation>} */
const whyIgnored = (name) => ({
  not_named: ["It didn’t hear its name", `Start or end with “${name}”, or hold the button.`],
  name_mentioned: ["It was talked about, not to", `Put “${name}” first or last, not in the middle.`],
  name_alone: ["Only its name was said", "It then waits a few seconds. Just go on."],
  closed: ["The talk was ended", `Words like “that’s all” do that. Say “${name}” to begin again.`],
  background: ["It sounded like other talk", `Start with “${name}”, come closer, or turn the television down.`],
  other_room: ["Another room heard it better", "That room answered. Speak closer to this device."],
  model_ignored: ["The model thought it was for someone else", `Start with “${name}” to be sure of an answer.`],
  no_verdict: ["The model couldn’t tell who it was for", `Start with “${name}”. A larger model decides better.`],
  no_words: ["There were no words in it", "If you spoke, come closer or speak up."],
  echo: ["It sounded like its own voice", "If that was you, use other words than its own, or turn the volume down."],
  backchannel: ["It took that for a nod", "“Mm-hm” and the like let it go on. Say “stop” to end a reply."],
  stop: ["It was told to stop", "It stops without a word."],
  duplicate: ["Another device here heard the same", "It answers only once."],
  stale: ["It had waited too long", "It was busy with other requests. Ask again."],
  plugin: ["A plug-in dropped it", "Ask the box’s owner which plug-ins are on."],
});

/** @type {Record<string, string>} */
const WHY_TAKEN = {
  open: "This room answers everything",
  push: "The button was held",
  named: "It heard its name",
  summoned: "It had just been called",
  follow_up: "It was a follow-up",
  everyday: "It was an everyday request",
  model: "The model thought it was meant",
};

/** @param {Decision} decision @param {string} name the wake word @returns {Explanation} */
export function explained({ type, reason }, name) {
  if (type === "heard") return [WHY_TAKEN[reason ?? ""] ?? "It was taken as a request", ""];
  return whyIgnored(name)[reason ?? ""] ?? [humanised(reason ?? "ignored"), ""];
}

/** @param {number} db @param {string} other */
const against = (db, other) => `${Math.abs(Math.round(db))} dB ${db < 0 ? "quieter" : "louder"} than ${other}`;

/** @type {Record<string, (value: number) => string>} */
const SCORES = {
  name: (likeness) => `Name match ${Math.round(likeness * 100)} %`,
  above_request_db: (db) => against(db, "the last request"),
  above_talk_db: (db) => against(db, "other talk"),
  clarity_db: (db) => against(db, "the background"),
};

/** @param {Record<string, number>} [scores] */
export const scoresInWords = (scores = {}) =>
  Object.entries(scores)
    .map(([key, value]) => SCORES[key]?.(value) ?? `${humanised(key)} ${value}`)
    .join(" · ");

/**
 * The decisions about speech, newest first. A television's long run of the same one is told once, by its latest.
 * @param {JournalEvent[]} events oldest first
 */
export function runsOf(events) {
  /** @type {{decision: Decision, count: number}[]} */
  const runs = [];
  for (const event of [...events].reverse()) {
    if (event.type !== "ignored" && !(event.type === "heard" && event.source === "voice")) continue;
    const run = runs.at(-1);
    const same = run?.decision.reason === event.reason && run?.decision.speaker === event.speaker;
    if (run && same && !run.decision.text && !event.text) run.count += 1;
    else runs.push({ decision: event, count: 1 });
  }
  return runs;
}
