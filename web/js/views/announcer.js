// What a screen reader is told. It is told little: its own voice goes into the microphone.

import { state, watch } from "../state.js";
import { speakerOf } from "./bubble.js";
import { caption, currentPhase } from "./caption.js";
import { byId, h } from "./dom.js";

const KEPT_MS = 10_000;
// The caption of "resting" holds the wake word, and a screen reader that said it would wake the assistant.
const WITHIN_A_TURN = new Set(["resting", "listening", "hearing", "thinking", "speaking"]);

/** @param {string} text */
function announce(text) {
  const line = h("p", {}, text);
  byId("announcer").append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}

export function mountAnnouncer() {
  const standing = () => (WITHIN_A_TURN.has(currentPhase().phase) ? "Listening" : caption().filter(Boolean).join(". "));
  let opening = true;
  watch(
    () => [standing()],
    () => opening || announce(standing()),
  );
  opening = false;
  watch(
    () => [state.ringing],
    () => state.ringing && announce(`Ringing: ${state.ringing}`),
  );

  // In a call the reply is heard anyway; outside one it is only on the screen.
  watch(
    () => [state.arrived],
    () => {
      const entry = state.arrived;
      const heardAloud = state.call === "joined" && !state.playbackBlocked && state.volume > 0;
      if (entry?.side === "assistant" && !heardAloud) announce(`${speakerOf(entry)}: ${entry.text}`);
    },
  );
}
