// What a screen reader is told. It is told little: its own voice goes into the microphone.

import { withoutMarkdown } from "../markdown.js";
import { whatRings } from "../ringing.js";
import { state, watch } from "../state.js";
import { speakerOf } from "./bubble.js";
import { caption, currentPhase } from "./caption.js";
import { byId, h, keepInReach } from "./dom.js";
import { questionText } from "./question.js";

const KEPT_MS = 10_000;
// The caption of "resting" holds the wake word, and a screen reader that said it would wake the assistant.
const WITHIN_A_TURN = new Set(["resting", "listening", "hearing", "thinking", "speaking"]);
// The same news may close the clock and so move the live region, and what is in one that moves is not read.
const AFTER_MOVING_MS = 100;

/** @param {string} text */
function announce(text) {
  const line = h("p", {}, text);
  setTimeout(() => byId("announcer").append(line), AFTER_MOVING_MS);
  setTimeout(() => line.remove(), KEPT_MS);
}

/** Announces `text` whenever it changes, unless it is empty. @param {() => string} text */
function announceChanges(text) {
  let opening = true;
  watch(
    () => [text()],
    () => opening || (text() && announce(text())),
  );
  opening = false;
}

export function mountAnnouncer() {
  keepInReach(byId("announcer"));
  const inTurn = () => state.call !== "idle" && WITHIN_A_TURN.has(currentPhase().phase);
  announceChanges(() => (inTurn() ? "Listening" : caption().filter(Boolean).join(". ")));
  announceChanges(() => whatRings() && `Ringing: ${whatRings()}`);
  announceChanges(() => questionText() && "Yes and No are above the message box.");
  announceChanges(() => (state.undoable.length > 0 ? `${state.undoable.at(-1)?.text}. You can undo it.` : ""));

  // In a call the reply is heard anyway; outside one it is only on the screen.
  watch(
    () => [state.arrived],
    () => {
      const entry = state.arrived;
      const heardAloud = state.call === "joined" && !state.playbackBlocked && state.volume > 0;
      if (entry?.side === "missed" || (entry?.side === "assistant" && !heardAloud))
        announce(`${speakerOf(entry)}: ${withoutMarkdown(entry.text)}`);
    },
  );
  watch(
    () => [state.history.length === 0],
    () => state.history.length === 0 && byId("announcer").replaceChildren(),
  );
}
