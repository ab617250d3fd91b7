// The words for the orb's state.

/** @import { Phase } from "../types.js" */
import { platform } from "../browser/platform.js";
import { quoted } from "../faults.js";
import { isPushToTalk, phaseOf } from "../phase.js";
import { assistantName, state } from "../state.js";

// How many replies come with the hint that they can be interrupted.
export const HINTS = 3;

export const currentPhase = () => phaseOf(state, platform);

/** @returns {[title: string, detail: string]} */
export function caption() {
  const { phase, fault } = currentPhase();
  if (fault) return [quoted(fault.title), quoted(fault.remedy)];
  const awaitsPermission = state.call === "joined" && !state.microphone;
  /** @type {Record<Exclude<Phase, "fault">, [string, string]>} */
  const captions = {
    idle: ["Ready when you are", `Tap to talk to ${assistantName()}`],
    connecting: ["Connecting", awaitsPermission ? "Allow the microphone when your browser asks" : ""],
    waiting: [`Waiting for ${assistantName()}`, ""],
    listening: [
      "Listening",
      state.history.length + state.live.length === 0 ? "Just talk. No need to hold anything" : "",
    ],
    muted:
      isPushToTalk(state) && !state.muted
        ? ["Hold to talk", "The microphone is off until you do"]
        : ["Muted", `${assistantName()} can’t hear this device`],
    hearing: ["Hearing you", state.holding ? "Let go when you have finished" : ""],
    thinking: ["Thinking", ""],
    speaking: ["Speaking", state.hintsShown < HINTS ? "To interrupt, just talk, or tap the orb" : ""],
    reconnecting: ["Reconnecting", "No need to do anything"],
  };
  return captions[/** @type {Exclude<Phase, "fault">} */ (phase)];
}
