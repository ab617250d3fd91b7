// Tells speech from a room's steady noise, by level alone. It drives the display; the box decides what is a turn.

/**
 * @typedef {object} Gate
 * @property {number} floor the level of the room's noise
 * @property {number} at when the last level was taken, in ms
 * @property {number} loudAt
 * @property {number | null} loudSince
 * @property {boolean} voiced
 */

const QUIETEST_SPEECH = 0.3;
const ABOVE_FLOOR = 0.2;
// A fan that comes on is learnt within seconds; the dips between words keep speech from being learnt.
const FLOOR_RISE_PER_S = 0.12;
// Shorter, and a dropped spoon is "hearing you".
const ONSET_MS = 100;
// Shorter, and the orb flickers between words.
const HANG_MS = 600;

/** @type {Gate} */
export const QUIET_GATE = { floor: 0, at: 0, loudAt: Number.NEGATIVE_INFINITY, loudSince: null, voiced: false };

/** @param {Gate} gate @param {number} level 0 to 1 @param {number} now in ms @returns {Gate} */
export function nextGate(gate, level, now) {
  const floor = Math.min(level, gate.floor + (FLOOR_RISE_PER_S * Math.min(now - gate.at, 200)) / 1000);
  const loud = level > Math.max(QUIETEST_SPEECH, floor + ABOVE_FLOOR);
  const loudSince = loud ? (gate.loudSince ?? now) : null;
  const loudAt = loud ? now : gate.loudAt;
  const voiced = gate.voiced ? now - loudAt < HANG_MS : loudSince !== null && now - loudSince >= ONSET_MS;
  return { floor, at: now, loudAt, loudSince, voiced };
}
