// The words for the orb's state.

/** @import { Phase } from "../types.js" */
import { platform } from "../browser/platform.js";
import { quoted } from "../faults.js";
import { isPushToTalk, overhears, phaseOf } from "../phase.js";
import { assistantName, currentRoom, state, wakeWord } from "../state.js";

// How many replies come with the hint that they can be interrupted.
export const HINTS = 3;

export const currentPhase = () => phaseOf(state, platform);

function listeningHint() {
  if (state.followUp) return "Go on. No need to say its name";
  if (overhears(state)) return wakeWord() ? `Just ask, or say “${wakeWord()}”` : "Just ask";
  return state.history.length + state.live.length === 0 ? "Just talk. No need to hold anything" : "";
}

function idleHint() {
  if (state.timers.length > 0)
    return state.touched ? "Timers ring here while this page is open" : "Tap anywhere, so that timers can ring aloud";
  return state.rooms.length > 0 && !currentRoom()
    ? "There is no such room yet. Talking makes it"
    : `Tap to talk to ${assistantName()}`;
}

/** @returns {[title: string, detail: string]} */
export function caption() {
  const { phase, fault } = currentPhase();
  if (fault) return [quoted(fault.title), quoted(fault.remedy)];
  const awaitsPermission = (state.call === "joined" || platform.system === "android") && !state.microphone;
  /** @type {Record<Exclude<Phase, "fault">, [string, string]>} */
  const captions = {
    idle: ["Ready when you are", idleHint()],
    connecting: ["Connecting", awaitsPermission ? "Allow the microphone when your browser asks" : ""],
    waiting: [`Waiting for ${assistantName()}`, ""],
    resting: wakeWord()
      ? [`Say “${wakeWord()}”`, "Then ask for anything"]
      : ["Hold to talk", "This room waits for a wake word, and the box has none"],
    listening: ["Listening", listeningHint()],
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
