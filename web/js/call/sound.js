// Starts a call's player and meter, at the moment that this system needs.

import { platform } from "../browser/platform.js";
import { startPlayer } from "../browser/player.js";
import { state, watch } from "../state.js";
import { cameTrue } from "../time.js";
import { startMeter } from "./meter.js";

/** 0 until the browser has answered about the microphone, 1 if there is none, 2 when it is open. */
const stage = () => (state.microphone ? 2 : state.microphoneProblem ? 1 : 0);

/** Resolves when sound may be opened. The SDK opens some of its own as it connects. @param {AbortSignal} until */
export const readyForSound = (until) =>
  cameTrue(() => platform.system !== "android" || stage() > 0, Number.POSITIVE_INFINITY, until);

/** @param {AbortSignal} until */
function start(until) {
  startPlayer(until);
  startMeter(until);
}

/**
 * iOS plays only what was started inside the tap. Android makes an output a call's, with the call's echo cancelling
 * and volume, only if the microphone is open already.
 * @param {AbortSignal} until the call ends
 */
export function startSound(until) {
  if (platform.system !== "android") return start(until);
  let playing = new AbortController();
  let reached = 0;
  // Without a microphone the voice is still played, and begun again if one is allowed later.
  const advance = () => {
    if (stage() <= reached) return;
    reached = stage();
    playing.abort();
    playing = new AbortController();
    start(playing.signal);
  };
  watch(() => [stage()], advance, until);
  until.addEventListener("abort", () => playing.abort());
}
