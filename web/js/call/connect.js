// One attempt to enter a room, with a fresh token.

/** @import { Room } from "livekit-client" */
/** @import { Fault } from "../types.js" */
/** @import { Sdk } from "./sdk.js" */
import { ApiError, api, messageOf } from "../box/api.js";
import { readMe } from "../box/health.js";
import { hasOwnAddress } from "../browser/own-address.js";
import { BOX_DOWN, BUSY, NO_MEDIA, NO_OWN_ADDRESS, NO_SIGNALLING, NO_WEBRTC, retryable } from "../faults.js";
import { myName, state } from "../state.js";
import { loadSdk } from "./sdk.js";

export class JoinError extends Error {
  /** @param {Fault} fault @param {boolean} passing whether trying again by itself may help */
  constructor(fault, passing = true) {
    super(fault.title);
    this.fault = fault;
    this.passing = passing;
  }
}

export const ROOM_GONE = retryable("This room is gone", "Choose another under Rooms.");

/**
 * Asking for a token also makes the box see that the room has an agent.
 * @param {string} room
 * @param {boolean} rejoin nobody asked for this join, so it makes no room and calls no assistant back in
 */
export const requestToken = (room, rejoin) =>
  api("POST", "/api/token", { room_name: room, participant_name: myName(), rejoin });

/** A revoked device must not slip back in as a guest. @param {string} room @param {AbortSignal} until */
async function tokenToRejoin(room, until) {
  await readMe();
  return until.aborted ? null : requestToken(room, true);
}

/** @param {unknown} error */
function refusal(error) {
  if (!(error instanceof ApiError) || error.code === "unreachable") return new JoinError(BOX_DOWN);
  if (error.code === "no_such_room") return new JoinError(ROOM_GONE, false);
  if (error.code === "busy") return new JoinError(BUSY);
  const passing = error.status >= 500 || error.status === 429;
  return new JoinError(retryable(passing ? "The box isn’t ready" : "Can’t join this room", messageOf(error)), passing);
}

/**
 * @param {string} name
 * @param {boolean} rejoin
 * @param {AbortSignal} until the room is left when this aborts
 * @param {(room: Room, sdk: Sdk) => void} [prepare] adds listeners before anything can arrive
 * @returns {Promise<{room: Room, sdk: Sdk}>} rejects with a JoinError
 */
export async function connect(name, rejoin, until, prepare) {
  const token = rejoin ? tokenToRejoin(name, until) : requestToken(name, false);
  const [sdk, grant, hasAddress] = await Promise.all([loadSdk(), token, hasOwnAddress()]).catch((error) => {
    throw refusal(error);
  });
  if (!sdk.isBrowserSupported()) throw new JoinError(NO_WEBRTC, false);
  if (!hasAddress && !state.microphone) throw new JoinError(NO_OWN_ADDRESS);
  if (until.aborted) throw new JoinError(NO_SIGNALLING);

  // The SDK gets one quick try at resuming. After that a fresh token is surer: it also brings back the agent.
  const room = new sdk.Room({ reconnectPolicy: { nextRetryDelayInMs: ({ retryCount }) => (retryCount ? null : 0) } });
  until.addEventListener("abort", () => room.disconnect());
  let signalled = false;
  room.once(sdk.RoomEvent.SignalConnected, () => {
    signalled = true;
  });
  prepare?.(room, sdk);
  try {
    await room.connect(grant.server_url, grant.participant_token, {
      // Other people's microphones are in the same room: playing them would howl.
      autoSubscribe: false,
      // Without this, the server's list applies, and its default is public STUN.
      rtcConfig: { iceServers: [] },
      maxRetries: 0,
      websocketTimeout: 5000,
      peerConnectionTimeout: 10_000,
    });
  } catch {
    throw new JoinError(signalled ? NO_MEDIA : NO_SIGNALLING);
  }
  return { room, sdk };
}
