// Rings for timers that are due while no assistant is here to announce them.

import { boxNow, stopTimers } from "./box/timers.js";
import { playChime } from "./browser/samples.js";
import { interrupt } from "./call/turns.js";
import { timerName } from "./countdown.js";
import { isAgentReady } from "./phase.js";
import { capitalised, state, update, watch } from "./state.js";
import { sleep } from "./time.js";

const BETWEEN_CHIMES_MS = 800;
// A timeout stands still while the device sleeps, and overflows after 24 days.
const LONGEST_WAIT_MS = 10_000;

/** What rings now, in the call or on the page. Empty if nothing does. */
export const whatRings = () => capitalised(state.ringing) || state.due.map(timerName).join(", ");

export const stopRinging = () => (state.due.length > 0 ? stopTimers(state.due) : interrupt());

/** @param {AbortSignal} until */
async function chime(until) {
  while (!until.aborted) {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
    // A page that was never touched may not play. It shows the banner, and tries again.
    await playChime(until).catch(() => {});
    await sleep(BETWEEN_CHIMES_MS, until);
  }
}

export function superviseRinging() {
  let timer = 0;
  const look = () => {
    clearTimeout(timer);
    const leftMs = state.timers.map(({ due, paused }) =>
      paused ? Number.POSITIVE_INFINITY : Date.parse(due) - boxNow(),
    );
    const due = isAgentReady(state) ? [] : state.timers.filter((_, n) => (leftMs[n] ?? 0) <= 0);
    const ahead = leftMs.filter((ms) => ms > 0 && Number.isFinite(ms));
    if (ahead.length > 0) timer = setTimeout(look, Math.min(LONGEST_WAIT_MS, ...ahead));
    if (JSON.stringify(due) !== JSON.stringify(state.due)) update({ due });
  };
  watch(() => [state.timers, isAgentReady(state)], look);

  let sounding = new AbortController();
  // While a call begins, the microphone must be opened before any sound is.
  const sounds = () => state.due.length > 0 && (state.call !== "connecting" || state.callFault !== null);
  watch(
    () => [sounds()],
    () => {
      sounding.abort();
      sounding = new AbortController();
      if (sounds()) chime(sounding.signal);
    },
  );
  addEventListener("click", () => update({ touched: true }));
}
