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
export function countdown({ kind, due, paused, seconds_left: heldS }, now) {
  if (paused)
    return { left: heldS ? `${digits(Math.ceil(heldS))} paused` : "Paused", changesInMs: Number.POSITIVE_INFINITY };
  const leftMs = Date.parse(due) - now;
  if (leftMs <= 0) return { left: "Due", changesInMs: Number.POSITIVE_INFINITY };
  const countsFromMs = kind === "timer" ? DAY_MS : HOUR_MS;
  if (leftMs > countsFromMs) return { left: null, changesInMs: Math.min(HOUR_MS, leftMs - countsFromMs) };
  return { left: digits(Math.ceil(leftMs / 1000)), changesInMs: leftMs % 1000 || 1000 };
}

/** @param {number} seconds */
function digits(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const front = hours ? `${hours}:${padded(minutes)}` : minutes;
  return `${front}:${padded(seconds % 60)}`;
}

export const DAY_NAMES = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const CODES = DAY_NAMES.map((name) => name.slice(0, 2).toUpperCase());
const END = /;(UNTIL|COUNT)=\w+/;

/** Monday is 0. Null for a rule that is more than days of the week. @param {string | null} rule */
export function daysOf(rule) {
  const endless = rule?.replace(END, "");
  if (endless === "FREQ=DAILY") return [...CODES.keys()];
  const codes = endless?.match(/^FREQ=WEEKLY;BYDAY=([A-Z,]+)$/)?.[1]?.split(",");
  return codes ? [...CODES.keys()].filter((day) => codes.includes(CODES[day] ?? "")) : null;
}

/** Empty, which repeats no more, for no day. @param {number[]} days @param {string | null} [old] whose end it keeps */
export function ruleFor(days, old) {
  const end = old?.match(END)?.[0] ?? "";
  return days.length ? `FREQ=WEEKLY;BYDAY=${days.map((day) => CODES[day]).join(",")}${end}` : "";
}

/** @param {string | null} rule @returns {string} */
export function repeatText(rule) {
  if (!rule) return "";
  const [end, year, month, day] = rule.match(/;UNTIL=(\d{4})(\d\d)(\d\d)(?=;|$)/) ?? [];
  if (end) {
    const last = new Date(`${year}-${month}-${day}T12:00`).toLocaleDateString([], { day: "numeric", month: "short" });
    return `${repeatText(rule.replace(end, ""))} until ${last}`;
  }
  const days = daysOf(rule);
  const named = { "0123456": "Every day", "01234": "Weekdays", 56: "Weekends" }[days?.join("") ?? ""];
  if (days) return named ?? days.map((day) => DAY_NAMES[day]).join(", ");
  const unit = rule
    .match(/FREQ=(\w+)LY/)?.[1]
    ?.toLowerCase()
    .replace("dai", "day");
  const interval = Number(rule.match(/INTERVAL=(\d+)/)?.[1] ?? 1);
  return interval > 1 ? `Every ${interval} ${unit}s` : `Every ${unit}`;
}
