// Keeps the screen on during a call and on a wall display: a locked screen ends the microphone.

import { state, watch } from "../state.js";
import { onReturn } from "./lifecycle.js";

export function keepAwake() {
  /** @type {WakeLockSentinel | null} */
  let lock = null;
  let queue = Promise.resolve();
  const wanted = () => state.call !== "idle" || state.dimWhenQuiet;
  const apply = async () => {
    if (!wanted()) await lock?.release();
    else if (!lock || lock.released) lock = await navigator.wakeLock?.request("screen");
  };
  // It is refused while the page is hidden or the battery is low, and asked for again at the next chance.
  const sync = () => {
    queue = queue.then(apply).catch(() => {});
  };
  watch(() => [wanted()], sync);
  onReturn(sync);
  addEventListener("click", sync);
}
