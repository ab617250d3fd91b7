// The box's HTTP API.

import { quoted } from "../faults.js";
import { state, update } from "../state.js";

// A request to a box that has gone never fails by itself. Longer, and a page is slow to find the box again.
const TIMEOUT_MS = 8000;

export class ApiError extends Error {
  /** @param {number} status 0 when the box did not answer @param {string} code @param {string} message */
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Response>} rejects with an ApiError whose message can be shown
 */
export async function request(method, path, body, timeoutMs = TIMEOUT_MS) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutMs);
  let response;
  try {
    response = await fetch(path, {
      method,
      headers: body ? { "Content-Type": "application/json" } : {},
      body: body ? JSON.stringify(body) : null,
      signal: deadline.signal,
    });
  } catch {
    throw new ApiError(0, "unreachable", "The box did not answer. Check that it is on and that you are on its Wi-Fi.");
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return response;
  if (response.status === 401 && state.screen === "room" && state.me) {
    update({ screen: "pairing", me: null, pairingReason: "This device is no longer paired. Ask for a new code." });
  }
  const { error } = await response.json().catch(() => ({}));
  // A proxy in front of a box that is down answers in its own words.
  if (!error) throw new ApiError(response.status, "unreachable", `The box answered with error ${response.status}.`);
  throw new ApiError(response.status, error.code, quoted(error.message));
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {number} [timeoutMs]
 * @returns {Promise<any>} the answer's JSON
 */
export async function api(method, path, body, timeoutMs) {
  const text = await (await request(method, path, body, timeoutMs)).text();
  return text ? JSON.parse(text) : null;
}

/** @param {string} room */
export const roomPath = (room, rest = "") => `/api/rooms/${encodeURIComponent(room)}${rest}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
