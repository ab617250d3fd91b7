// Keeps an open panel up with what other devices, and the assistant, change.

import { state, watch } from "../state.js";
import { api } from "./api.js";

const POLL_MS = 2000;

/**
 * Reads `path` now and while the panel is open, and calls `draw` when the answer differs.
 * @param {string} path
 * @param {(answer: any) => void} draw
 * @param {AbortSignal} until
 * @returns {Promise<() => Promise<void>>} reads and draws at once, as after a change. Rejects if the first read does
 */
export async function poll(path, draw, until) {
  let [drawn, latest] = ["", 0];
  const read = async (always = false) => {
    const mine = ++latest;
    const answer = await api("GET", path);
    if (mine !== latest || (!always && JSON.stringify(answer) === drawn)) return;
    drawn = JSON.stringify(answer);
    draw(answer);
  };
  await read();
  if (!until.aborted) {
    const timer = setInterval(() => document.hidden || read().catch(() => {}), POLL_MS);
    until.addEventListener("abort", () => clearInterval(timer));
    let opening = true;
    watch(
      () => [state.undone],
      () => opening || read().catch(() => {}),
      until,
    );
    opening = false;
  }
  return () => read(true).catch(() => {});
}
