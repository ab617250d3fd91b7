// The room's timers, and the box's clock that they count down by.

/** @import { Timer } from "../types.js" */
import { isPaired, state, update } from "../state.js";
import { api, roomPath } from "./api.js";

let latest = 0;
// An old tablet's clock can be minutes out.
let boxAheadMs = 0;

/** The time on the box, in ms. */
export const boxNow = () => Date.now() + boxAheadMs;

/** Never rejects: the journal asks again when the box is back. */
export async function readTimers() {
  if (!isPaired()) return;
  const [mine, room] = [++latest, state.room];
  const answer = await api("GET", roomPath(room, "/timers")).catch(() => null);
  if (!answer || mine !== latest || room !== state.room) return;
  boxAheadMs = Date.parse(answer.now) - Date.now();
  update({ timers: answer.timers });
}

/** @param {Timer} timer */
export const cancelTimer = ({ room, id }) =>
  api("DELETE", roomPath(room, `/timers/${encodeURIComponent(id)}`)).finally(readTimers);
