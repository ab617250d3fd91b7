// Keeps the screen on during a call and on a wall display: a locked screen ends the microphone.

import { isStaying, state, update, watch } from "../state.js";
import { onReturn } from "./lifecycle.js";
import { platform } from "./platform.js";

/** Before 18.4, an app on an iPhone's or iPad's Home Screen is given a lock that does nothing. */
function lockIsIdle() {
  const [, major = 0, minor = 0] = (/Version\/(\d+)\.(\d+)/.exec(navigator.userAgent) ?? []).map(Number);
  return platform.system === "ios" && platform.installed && major * 100 + minor < 1804;
}

export function keepAwake() {
  /** @type {WakeLockSentinel | null} */
  let lock = null;
  let queue = Promise.resolve();
  const wanted = () => state.call !== "idle" || state.dimWhenQuiet || state.due.length > 0;
  const apply = async () => {
    // A device that stays is tried before its first call, while whoever sets it up is still there.
    if ((wanted() || isStaying()) && (!lock || lock.released) && !document.hidden) {
      // It is refused while the battery is low or being saved, and asked for again at the next chance.
      lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
      if (lock) lock.onrelease = () => wanted() && setTimeout(sync, 1000);
      if (!document.hidden) update({ screenMaySleep: !lock || lockIsIdle() });
    }
    if (!wanted()) await lock?.release();
  };
  const sync = () => {
    queue = queue.then(apply).catch(() => {});
  };
  watch(() => [wanted(), isStaying()], sync);
  onReturn(sync);
  addEventListener("click", sync);
}
