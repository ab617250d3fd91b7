// The timers that concern this device, and the box's clock that they count down by.

/** @import { Timer } from "../types.js" */
import { onReturn } from "../browser/lifecycle.js";
import { timerName } from "../countdown.js";
import { isPaired, state, update, watch } from "../state.js";
import { api, roomPath } from "./api.js";
import { changeUndoably } from "./undo.js";

// The journal tells only of this room's timers, and not at all while the page is hidden.
const POLL_MS = 10_000;
// One that is due may be stopped elsewhere at any moment.
const DUE_POLL_MS = 2000;
const CLOCK_STEP_MS = 1000;

let latest = 0;
let poller = 0;
// An old tablet's clock can be minutes out.
let boxAheadMs = 0;
/** Stopped here, though the box may not know it yet. @type {Set<string>} */
const stopped = new Set();

/** The time on the box, in ms. */
export const boxNow = () => Date.now() + boxAheadMs;

/** A guest is told only of their own. @param {Timer} timer */
const concernsMe = ({ id, room, set_by }) =>
  !stopped.has(id) && (!isPaired() || room === state.room || set_by === state.me?.device?.id);

async function tellOfStopped() {
  const ids = [...stopped];
  if (ids.length === 0) return;
  await api("POST", "/api/timers/stop", { ids });
  for (const id of ids) stopped.delete(id);
}

/** Asks the box now, and again later. Never rejects: without an answer, the timers that are known run on. */
export async function readTimers() {
  clearTimeout(poller);
  const mine = ++latest;
  if (state.screen !== "room" || !state.me) return;
  await tellOfStopped().catch(() => {});
  const answer = await api("GET", "/api/timers").catch(() => null);
  if (mine !== latest) return;
  if (answer) {
    const [timers, aheadMs] = [answer.timers.filter(concernsMe), Date.parse(answer.now) - Date.now()];
    const clockMoved = Math.abs(aheadMs - boxAheadMs) > CLOCK_STEP_MS;
    if (clockMoved || JSON.stringify(timers) !== JSON.stringify(state.timers)) {
      boxAheadMs = aheadMs;
      update({ timers });
    }
  }
  poller = setTimeout(readTimers, state.due.length + stopped.size > 0 ? DUE_POLL_MS : POLL_MS);
}

/** Silent at once, even while the box is away. @param {Timer[]} timers */
export function stopTimers(timers) {
  for (const { id } of timers) stopped.add(id);
  update({ timers: state.timers.filter(concernsMe) });
  readTimers();
}

/** @param {Timer} timer */
export function cancelTimer(timer) {
  const path = roomPath(timer.room, `/timers/${encodeURIComponent(timer.id)}`);
  return changeUndoably(`Cancelled: ${timerName(timer)}`, "DELETE", path).finally(readTimers);
}

/** @param {Timer} timer @param {string} done such as "Paused" @param {object} change */
export function changeTimer(timer, done, change) {
  const path = roomPath(timer.room, `/timers/${encodeURIComponent(timer.id)}`);
  return changeUndoably(`${done}: ${timerName(timer)}`, "PATCH", path, change).finally(readTimers);
}

export function followTimers() {
  const afresh = () => {
    update({ timers: [] });
    readTimers();
  };
  watch(() => [state.screen, state.room, state.me?.role], afresh);
  watch(() => [state.undone, state.due.length > 0], readTimers);
  onReturn(readTimers);
}
