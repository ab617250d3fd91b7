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
  if (response.status === 401 && state.deviceId) showOut();
  const { error } = await response.json().catch(() => ({}));
  // A proxy in front of a box that is down answers in its own words.
  if (!error) throw new ApiError(response.status, "unreachable", "The box isn’t answering. It may be starting.");
  throw new ApiError(response.status, error.code, quoted(error.plain ?? error.message));
}

/** The device was revoked. Leaving the room's screen ends the call and takes away all that was shown. */
export function showOut() {
  const pairingReason = "This device is no longer paired. Ask for a new code.";
  update({ screen: "pairing", pairingReason, me: null, deviceId: "", staysIn: "", rooms: [], status: null });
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

/** The browser's and the SDK's own errors are in a programmer's words, so they go to the console. @param {unknown} error */
export function messageOf(error) {
  if (error instanceof ApiError || (error instanceof Error && error.constructor === Error)) return error.message;
  console.error(error);
  return "That didn’t work. Try again, or reload the page.";
}
