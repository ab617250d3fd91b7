// The microphone: open for the length of a call, and opened again when it dies.

import { state, update, watch } from "../state.js";
import { capture } from "./capture.js";
import { onReturn } from "./lifecycle.js";

// The system silences a track for a moment when a headset connects, and for minutes during a phone call.
const SILENCED_GRACE_MS = 1500;
// A track that ends sooner than this would end again: ask for a tap rather than loop.
const SHORTEST_LIFE_MS = 1000;

let wanted = false;
let attempt = 0;

/** The chosen microphone, or the system's when that one is gone. */
export async function captureMicrophone() {
  // Noise suppression is for human ears: Whisper is used to noise, and not to what removing it leaves.
  const audio = { echoCancellation: true, noiseSuppression: false, autoGainControl: true, channelCount: 1 };
  const chosen =
    state.microphoneId && (await capture({ audio: { ...audio, deviceId: { exact: state.microphoneId } } }));
  return chosen && chosen !== "missing" ? chosen : capture({ audio });
}

export async function openMicrophone() {
  wanted = true;
  const mine = ++attempt;
  // Phones give out one microphone track at a time.
  state.microphone?.stop();
  update({ microphone: null });
  const track = await captureMicrophone();
  if (mine !== attempt) {
    if (typeof track !== "string") track.stop();
  } else if (typeof track === "string") {
    update({ microphoneProblem: track });
  } else {
    guard(track);
    update({ microphone: track, microphoneProblem: null });
  }
}

export function closeMicrophone() {
  wanted = false;
  attempt += 1;
  state.microphone?.stop();
  update({ microphone: null, microphoneProblem: null });
}

/** @param {MediaStreamTrack} track */
function guard(track) {
  const openedAt = performance.now();
  const inUse = () => state.microphone === track;
  const noticeSilence = () =>
    setTimeout(() => inUse() && track.muted && update({ microphoneProblem: "lost" }), SILENCED_GRACE_MS);
  track.addEventListener("ended", () => {
    if (!inUse()) return;
    if (performance.now() - openedAt > SHORTEST_LIFE_MS) openMicrophone();
    else update({ microphone: null, microphoneProblem: "lost" });
  });
  track.addEventListener("mute", noticeSilence);
  track.addEventListener("unmute", () => inUse() && update({ microphoneProblem: null }));
  if (track.muted) noticeSilence();
}

export function superviseMicrophone() {
  const revive = () => {
    const dead = state.microphone ? state.microphone.readyState === "ended" || state.microphone.muted : false;
    // Asking again after a refusal would only nag.
    if (wanted && (dead || (state.microphoneProblem && state.microphoneProblem !== "denied"))) openMicrophone();
  };
  onReturn(revive);
  navigator.mediaDevices?.addEventListener("devicechange", revive);
  watch(
    () => [state.microphoneId],
    () => wanted && openMicrophone(),
  );
  navigator.permissions
    ?.query({ name: "microphone" })
    .then((permission) => {
      permission.onchange = () =>
        wanted && state.microphoneProblem && permission.state === "granted" && openMicrophone();
    })
    .catch(() => {}); // Not every browser knows this permission; its users tap the button instead.
}
