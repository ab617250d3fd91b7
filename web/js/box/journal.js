// The room's history: its newest page, older ones on demand, and new events as they are written.

/** @import { Entry, JournalEvent } from "../types.js" */
import { onReturn } from "../browser/lifecycle.js";
import { isAgentReady } from "../phase.js";
import { currentRoom, humanised, isPaired, state, update, watch } from "../state.js";
import { aborted, sleep } from "../time.js";
import { entryOf, historyOf, isOutage, isSameUtterance, TOLD, withLive } from "../transcript.js";
import { api, roomPath } from "./api.js";
import { refresh } from "./health.js";
import { readTimers } from "./timers.js";

const PAGE = 200;
const RETRY_MS = 1000;
// Live words that the journal has not taken up by then made no turn, or their worker died.
const UNSETTLED_MS = 8000;
// A reply can be journalled just before its live words arrive. Longer, and a repeated answer is not shown live.
const JOURNAL_LEAD_MS = 1500;
// A quick tool would otherwise only flicker.
const TOOL_LINGER_MS = 1500;
// Typed words can be obeyed, or dropped, without making a turn. The other reasons are only ever about sound.
const TAKEN_IN_SILENCE = ["stop", "closed", "plugin"];

/** @param {string} room */
const emptyJournal = (room) => ({
  room,
  paired: isPaired(),
  events: /** @type {JournalEvent[]} */ ([]),
  first: 0,
  last: /** @type {number | null} */ (null),
  loadingOlder: false,
});

let journal = emptyJournal("");
let reading = new AbortController();
let toolTimer = 0;
/** Keys of the live bubbles that the journal has taken over; their late words are dropped. */
const settledKeys = new Set();
/** @type {{entry: Entry, at: number} | null} */
let unmatchedReply = null;

/** Shows words that are not in the journal yet. @param {Entry} entry */
export function showLive(entry) {
  const early = unmatchedReply && performance.now() - unmatchedReply.at < JOURNAL_LEAD_MS && unmatchedReply.entry;
  if (early && isSameUtterance(entry, early)) {
    settledKeys.add(entry.key);
    unmatchedReply = null;
  }
  if (settledKeys.has(entry.key)) return;
  update({ live: withLive(state.live, entry) });
  if (!entry.partial) setTimeout(() => dropLive(entry.key), UNSETTLED_MS);
}

/** @param {string} key */
export function dropLive(key) {
  if (state.live.some((entry) => entry.key === key)) update({ live: state.live.filter((entry) => entry.key !== key) });
}

/** Keeps what was said of a reply whose agent or connection is lost, until the journal has better. @param {string} key */
export function keepCutShort(key) {
  const entry = state.live.find((live) => live.key === key);
  if (!entry) return;
  const { turn_id = null } = journal.events.filter(({ type }) => type === "heard").at(-1) ?? {};
  const isAnswered = journal.events.some((event) => event.type === "replied" && event.turn_id === turn_id);
  settledKeys.add(key);
  journal.events.push({
    ...{ type: "replied", kind: "notice", offset: 0, at: entry.at, latency_ms: null, stages_ms: {} },
    ...{ turn_id: isAnswered ? null : turn_id, segment_id: key, text: entry.text, interrupted: true, cutShort: true },
  });
  update({ history: historyOf(journal.events), live: state.live.filter((live) => live !== entry) });
}

/** @param {JournalEvent & {type: "replied"}} reply @param {Entry} entry */
function replaceCutShort(reply, entry) {
  journal.events = journal.events.filter((event) => {
    const cut = event.type === "replied" && event.cutShort && entryOf(event);
    const isAnswered = reply.kind === "answer" && reply.turn_id && reply.turn_id === event.turn_id;
    return !cut || !(isAnswered || isSameUtterance(cut, entry));
  });
}

/** @param {JournalEvent} event */
function settle(event) {
  const entry = entryOf(event);
  if (!entry) return;
  if (event.type === "replied") replaceCutShort(event, entry);
  const shown = state.live.find((live) => isSameUtterance(live, entry));
  if (entry.side === "person" || entry.side === "assistant")
    unmatchedReply = !shown && entry.side === "assistant" ? { entry, at: performance.now() } : null;
  settledKeys.add(shown?.key ?? entry.key);
  journal.events.push(shown ? { ...event, segment_id: shown.key } : event);
  update({ history: historyOf(journal.events), live: state.live.filter((live) => live !== shown), arrived: entry });
}

/** What a new event means beyond its bubble. @param {JournalEvent} event */
function react(event) {
  if (event.type === "cleared") {
    journal.events = [];
    for (const { key } of state.live) settledKeys.add(key);
    update({ history: [], live: [], hasOlder: false });
  } else if (event.type === "erased") {
    journal.events = journal.events.filter(({ turn_id }) => !turn_id || !event.turn_ids.includes(turn_id));
    update({ history: historyOf(journal.events) });
  } else if (event.type === "heard") {
    update({ turnFault: null, ignoredLast: false });
  } else if (event.type === "ignored") {
    const silent = TAKEN_IN_SILENCE.includes(event.reason ?? "");
    const typed = state.live.find((entry) => entry.typed && entry.speaker === event.speaker);
    if (silent && typed) dropLive(typed.key);
    if (!silent) update({ ignoredLast: true });
  } else if (event.type === "timer") {
    readTimers();
  } else if (event.type === "replied") {
    if (event.latency_ms !== null) update({ stagesMs: event.stages_ms });
    hideToolSoon();
  } else if (event.type === "fault") {
    // The assistant works on after a plug-in's fault, and an outage is over if it is here.
    if (!isAgentReady(state) || event.code === "plugin" || (isOutage(event) && !event.turn_id)) return;
    update({ turnFault: { title: event.message, remedy: event.remedy, button: "Carry on", action: "dismiss" } });
  } else if (event.type === "tool") {
    clearTimeout(toolTimer);
    if (event.status === "started") update({ tool: humanised(event.name) });
    else hideToolSoon();
    // "Louder" changes the room's settings, and a question outside a call has brought an agent in.
    if (event.status === "done" || !currentRoom()?.agent) refresh();
  }
}

function hideToolSoon() {
  clearTimeout(toolTimer);
  toolTimer = setTimeout(() => update({ tool: null }), TOOL_LINGER_MS);
}

/** @param {string} room @param {string} query @returns {Promise<JournalEvent[]>} */
const page = async (room, query) => (await api("GET", roomPath(room, `/events?${query}`))).events;

/** Pictures can fill a page before it has its number of events. @param {JournalEvent[]} events */
const mayBeCutShort = (events) => events.length === PAGE || events.some(({ type }) => type === "shown");

/**
 * A room with a television on writes thousands of decisions a day. They are not paged through, nor streamed again.
 * @param {string} room
 */
async function newestPage(room) {
  const last = (await page(room, "last=1")).at(-1)?.offset ?? 0;
  return { last, events: await page(room, `before=${last + 1}&limit=${PAGE}&types=${TOLD}`) };
}

/** Takes events from the last offset on, until the stream breaks. @param {AbortSignal} signal */
function stream(signal) {
  const source = new EventSource(roomPath(journal.room, `/events?after=${journal.last}`));
  const broken = new AbortController();
  const end = () => broken.abort();
  source.onerror = end;
  signal.addEventListener("abort", end, { signal: broken.signal });
  broken.signal.addEventListener("abort", () => source.close());
  source.onmessage = ({ data }) => {
    /** @type {JournalEvent} */
    const event = JSON.parse(data);
    journal.last = event.offset;
    settle(event);
    react(event);
  };
  return aborted(broken.signal);
}

/** @param {AbortSignal} signal */
async function read(signal) {
  while (!signal.aborted) {
    if (journal.last === null) {
      // A guest has no history, only what is said while they are in the room.
      const newest = isPaired() ? await newestPage(journal.room).catch(() => null) : { last: 0, events: [] };
      if (signal.aborted) return;
      if (newest) {
        const { events, last } = newest;
        Object.assign(journal, { events, first: events[0]?.offset ?? 0, last });
        update({ history: historyOf(events), hasOlder: mayBeCutShort(events) });
      }
    }
    if (journal.last !== null) {
      readTimers();
      await stream(signal);
    }
    if (!signal.aborted) await refresh();
    await sleep(RETRY_MS, signal);
  }
}

function restart() {
  reading.abort();
  reading = new AbortController();
  const room = state.screen === "room" && currentRoom() ? state.room : "";
  // What a member was shown is not for the guest that this device has become.
  if (journal.room !== room || journal.paired !== isPaired()) {
    journal = emptyJournal(room);
    settledKeys.clear();
    update({ history: [], live: [], hasOlder: false, tool: null, stagesMs: {} });
  }
  // A browser allows a host six connections, so tabs left in the background must not hold one each.
  const wanted = isPaired() ? !document.hidden || state.call !== "idle" : state.call === "joined";
  if (room && wanted) read(reading.signal);
}

export function followJournal() {
  // A stream can die without a sound, so it is opened afresh whenever the network may have changed.
  watch(() => [state.screen, currentRoom()?.name, isPaired(), state.call === "joined", state.reachable], restart);
  onReturn(restart);
  document.addEventListener("visibilitychange", () => document.hidden && state.call === "idle" && restart());
}

export async function loadOlder() {
  const asked = journal;
  if (asked.loadingOlder || !state.hasOlder) return;
  asked.loadingOlder = true;
  const events = await page(asked.room, `before=${asked.first}&limit=${PAGE}&types=${TOLD}`).catch(() => null);
  asked.loadingOlder = false;
  if (!events || asked !== journal || !state.hasOlder) return;
  journal.events = [...events, ...journal.events];
  journal.first = events[0]?.offset ?? 0;
  update({ history: historyOf(journal.events), hasOlder: mayBeCutShort(events) });
}

export async function wholeHistory() {
  const room = state.room;
  /** @type {JournalEvent[]} */
  const events = [];
  for (;;) {
    const more = await page(room, `after=${events.at(-1)?.offset ?? 0}&limit=500&types=${TOLD}`);
    if (more.length === 0) return historyOf(events);
    events.push(...more);
  }
}

export const clearHistory = () => api("DELETE", roomPath(state.room, "/events"));
