// Listens to both sides: levels for the orb, whether someone is speaking here, and the wait for an answer.

import { levelReader } from "../browser/audio-context.js";
import { isMicrophoneOpen } from "../phase.js";
import { state, update, watch } from "../state.js";
import { nextGate, QUIET_GATE } from "./speech-gate.js";

const TICK_MS = 50;
const FINE_TICK_MS = 15; // while the wait is on display
const AUDIBLE = 0.2;
// Sound that comes later than this answers something else.
const LONGEST_WAIT_MS = 30_000;

/** When this device's request ended, until it is answered. @type {number | null} */
let askedAt = null;

export function startWait() {
  askedAt = performance.now();
}

/** Coarse steps, so that a steady room draws nothing. @param {number} level */
const stepped = (level) => Math.round(level * 12) / 12;

/** A level reader that moves to each new track. @param {() => MediaStreamTrack | null} trackOf @param {AbortSignal} until */
function following(trackOf, until) {
  let current = new AbortController();
  let read = () => 0;
  const move = () => {
    const [previous, track] = [current, trackOf()];
    current = new AbortController();
    read = track ? levelReader(track, current.signal) : () => 0;
    previous.abort();
  };
  watch(() => [trackOf()], move, until);
  until.addEventListener("abort", () => current.abort());
  return () => read();
}

/** @param {AbortSignal} until */
export function startMeter(until) {
  const readMicrophone = following(() => state.microphone, until);
  const readAgent = following(() => state.agentVoice, until);
  let gate = QUIET_GATE;
  let timer = 0;

  const tick = () => {
    const now = performance.now();
    const [mine, theirs] = [isMicrophoneOpen(state) ? readMicrophone() : 0, readAgent()];
    gate = nextGate(gate, mine, now);
    if (theirs > AUDIBLE) {
      if (askedAt !== null && now - askedAt < LONGEST_WAIT_MS) update({ waitMs: Math.round(now - askedAt) });
      askedAt = null;
    } else if (gate.voiced && gate.loudAt === now && state.agentState === "listening") {
      askedAt = now;
    }
    update({
      voiced: gate.voiced,
      microphoneLevel: gate.loudAt === now || gate.voiced ? stepped(mine) : 0,
      agentLevel: theirs > AUDIBLE ? stepped(theirs) : 0,
    });
    timer = setTimeout(tick, state.showLatency ? FINE_TICK_MS : TICK_MS);
  };
  tick();
  until.addEventListener("abort", () => {
    clearTimeout(timer);
    askedAt = null;
    update({ voiced: false, microphoneLevel: 0, agentLevel: 0 });
  });
}
