// What a timer shows. Pure.

/** @import { Timer } from "./types.js" */
import { capitalised } from "./state.js";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** @param {number} number */
const padded = (number) => String(number).padStart(2, "0");

/** @param {Timer} timer */
export function timerName({ label, kind, seconds }) {
  if (label || kind !== "timer" || !seconds) return capitalised(label || kind);
  const length = { h: Math.floor(seconds / 3600), min: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  const parts = Object.entries(length).filter(([, count]) => count > 0);
  return `${parts.map(([unit, count]) => `${count} ${unit}`).join(" ")} timer`;
}

/**
 * What is left, and when that reading changes. `left` is null while the time of day says more, as for tomorrow's alarm.
 * @param {Timer} timer
 * @param {number} now on the box, in ms
 * @returns {{left: string | null, changesInMs: number}}
 */
export function countdown({ kind, due }, now) {
  const leftMs = Date.parse(due) - now;
  if (leftMs <= 0) return { left: "Due", changesInMs: Number.POSITIVE_INFINITY };
  const countsFromMs = kind === "timer" ? DAY_MS : HOUR_MS;
  if (leftMs > countsFromMs) return { left: null, changesInMs: Math.min(HOUR_MS, leftMs - countsFromMs) };
  const seconds = Math.ceil(leftMs / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const front = hours ? `${hours}:${padded(minutes)}` : minutes;
  return { left: `${front}:${padded(seconds % 60)}`, changesInMs: leftMs % 1000 || 1000 };
}
