// Turns journal events and live words into bubbles. Pure.

/** @import { Entry, JournalEvent } from "./types.js" */
import { timerName } from "./countdown.js";
import { quoted } from "./faults.js";
import { withoutMarkdown } from "./markdown.js";
import { humanised, roomTitle } from "./state.js";

/** The types of event that make an entry. */
export const TOLD = "heard,replied,fault,tool,shown,timer";

// These say that no assistant could come. The orb tells that while it is so; a bubble would go on telling it.
const OUTAGES = ["no_worker", "livekit_down", "agent_late", "agent_lost", "busy", "was_away"];

/** @param {JournalEvent} event */
export const isOutage = (event) => event.type === "fault" && OUTAGES.includes(event.code);

/** What became of a timer that was heard only in other rooms. @param {JournalEvent & {type: "timer"}} event */
function heardElsewhere({ action, timer, heard_in: rooms = [] }) {
  if (action !== "rang" || rooms.length === 0 || rooms.includes(timer.room)) return null;
  const what = timer.label ? `The ${timer.kind} “${timer.label}”` : `The ${timerName(timer).toLowerCase()}`;
  return `${what} was not heard here. It rang in ${rooms.map(roomTitle).join(", ")}.`;
}

/** @param {JournalEvent & {type: "replied"}} event */
function missingIn({ decisions }) {
  const missing = decisions?.find(({ skill }) => skill === "unavailable")?.topic;
  return missing ? { missing } : {};
}

/** @param {JournalEvent} event @returns {Entry | null} */
export function entryOf(event) {
  const base = { key: event.segment_id ?? `event-${event.offset}`, at: event.at, turnId: event.turn_id };
  if (event.type === "heard") {
    const { text, speaker, asker, source, with_image: withImage } = event;
    return { ...base, side: "person", text, speaker, asker, spoken: source === "voice", withImage };
  }
  if (event.type === "replied" && event.text.trim())
    return { ...base, side: "assistant", text: event.text, interrupted: event.interrupted, ...missingIn(event) };
  if (event.type === "fault" && (event.turn_id || !isOutage(event)))
    return { ...base, side: "fault", text: quoted(event.message), remedy: quoted(event.remedy) };
  if (event.type === "tool")
    return { ...base, key: `call-${event.call_id}`, side: "tool", text: humanised(event.name), call: event };
  if (event.type === "shown") return { ...base, side: "shown", text: event.title, shown: event };
  const missed = event.type === "timer" && heardElsewhere(event);
  return missed ? { ...base, side: "missed", text: missed } : null;
}

/**
 * The conversation that these events tell, each reply beside its request.
 * @param {JournalEvent[]} events oldest first
 */
export function historyOf(events) {
  /** @type {Map<string, Entry[]>} */
  const turns = new Map();
  /** @type {Map<string, Entry>} */
  const calls = new Map();
  const answered = new Set(events.map((event) => event.type === "replied" && event.kind === "answer" && event.turn_id));
  for (const event of events) {
    if (event.type === "cleared") turns.clear();
    const entry = entryOf(event);
    if (!entry || (isOutage(event) && answered.has(event.turn_id))) continue;
    // A call keeps its first place, though a yes or a long job ends it in a later turn.
    const begun = calls.get(entry.key);
    if (begun?.call && entry.call) {
      begun.call = { ...entry.call, arguments: { ...begun.call.arguments, ...entry.call.arguments } };
      continue;
    }
    if (entry.call) calls.set(entry.key, entry);
    const turn = event.turn_id ?? entry.key;
    const earlier = turns.get(turn) ?? [];
    // A second request in one turn means that the person had not finished: it replaces the first and its reply.
    const restarts = entry.side === "person" && earlier.some(({ side }) => side === "person");
    // What a tool did is not undone by that.
    const kept = restarts ? earlier.filter(({ side }) => side === "tool") : earlier;
    turns.set(turn, entry.side === "person" ? [entry, ...kept] : [...kept, entry]);
  }
  return [...turns.values()].flat();
}

/** Null unless it is a web page: a source must not run a script or open an app. @param {string} url */
export function webAddress(url) {
  try {
    const address = new URL(url);
    return ["http:", "https:"].includes(address.protocol) ? address : null;
  } catch {
    return null;
  }
}

/** @param {string} text */
const squeezed = (text) => text.replace(/\s+/g, "");

/**
 * Whether a live bubble and a journal entry are the same utterance. Only a person's speech has an id to tell by.
 * @param {Entry} live
 * @param {Entry} settled
 */
export function isSameUtterance(live, settled) {
  if (live.key === settled.key) return true;
  if (live.side !== settled.side) return false;
  const [shown, kept] = [squeezed(live.text), squeezed(settled.text)];
  if (live.side === "person") return Boolean(live.typed) && shown === kept;
  // Either may be the longer: words trail the sound, and an interrupted reply is cut to what was heard.
  return shown !== "" && (kept.includes(shown) || shown.includes(kept));
}

/**
 * `live` with this bubble added, changed in place or, if it has ended with no words, withdrawn.
 * @param {Entry[]} live
 * @param {Entry} entry
 */
export function withLive(live, entry) {
  if (!entry.text.trim()) return entry.partial ? live : live.filter(({ key }) => key !== entry.key);
  if (!live.some(({ key }) => key === entry.key)) return [...live, entry];
  return live.map((old) => (old.key === entry.key ? { ...entry, at: old.at } : old));
}

/** @param {Entry[]} entries @param {string} assistant */
export function asPlainText(entries, assistant) {
  return entries
    .map((entry) => {
      const who = { person: entry.speaker, assistant, fault: "Fault", tool: "Tool", shown: "Shown", missed: "Missed" }[
        entry.side
      ];
      const mark = entry.interrupted ? "interrupted" : entry.call?.status;
      const sources = entry.shown?.sources.map(({ url }) => url) ?? [];
      const text = entry.side === "assistant" ? withoutMarkdown(entry.text) : entry.text;
      const words = [text, entry.remedy, mark && `(${mark})`, ...sources].filter(Boolean).join(" ");
      return `[${new Date(entry.at).toLocaleString(undefined, { timeZoneName: "short" })}] ${who}: ${words}\n`;
    })
    .join("");
}
