// A call lasts from the tap to hanging up, over as many connections as that takes.

import { leaveDeletedRoom } from "../box/health.js";
/** @import { Room } from "livekit-client" */
import { closeCamera } from "../browser/camera.js";
import { onReturn } from "../browser/lifecycle.js";
import { closeMicrophone, openMicrophone } from "../browser/microphone.js";
import { currentRoom, roomAsTyped, state, update, watch } from "../state.js";
import { aborted, sleep } from "../time.js";
import { followAgent } from "./agent.js";
import { connect, JoinError, ROOM_GONE } from "./connect.js";
import { publishTracks } from "./publish.js";
import { followQuality } from "./quality.js";
import { readyForSound, startSound } from "./sound.js";
import { followWords } from "./words.js";

// The box is on the LAN and its callers are few, so there is no need to back off further.
const RETRY_MS = 1000;
// Resuming takes a moment or does not happen; the SDK would wait much longer.
const RESUME_MS = 3000;
// A restart is over by then. Until then "Reconnecting" says enough.
const QUIET_RETRIES_MS = 10_000;
// A killed process can be back in well under a second.
const QUIET_RETRY_MS = 300;

/** @type {AbortController | null} */
let call = null;
let pause = new AbortController();
/** @type {Room | null} */
let joined = null;

export const joinedRoom = () => joined;
export const retryNow = () => pause.abort();

/** Call it inside a tap, so that sound may play. */
export const startCall = () => begin(true);

/** Carries on with a call after a reload or a restart. */
export const resumeCall = () => begin(false);

/** @param {boolean} tapped */
function begin(tapped) {
  if (call) return retryNow();
  call = new AbortController();
  update({ call: "connecting", callFault: null, ignoredLast: false });
  startSound(call.signal);
  openMicrophone();
  stayJoined(tapped, call.signal);
}

export function hangUp() {
  call?.abort();
  call = null;
  retryNow();
  closeMicrophone();
  closeCamera();
  update({ call: "idle", callFault: null, turnFault: null, muted: false, holding: false, waitMs: null });
}

/** @param {boolean} tapped @param {AbortSignal} hungUp */
async function stayJoined(tapped, hungUp) {
  let droppedAt = Number.NEGATIVE_INFINITY;
  await readyForSound(hungUp);
  while (!hungUp.aborted) {
    let retryMs = RETRY_MS;
    try {
      // Only a tap may make a room, and only until it has led into one.
      const isFirst = tapped && state.call === "connecting";
      const outcome = await stayConnected(!isFirst || Boolean(currentRoom()?.dismissed), hungUp);
      if (hungUp.aborted) return;
      if (outcome === "deleted") return leaveDeletedRoom();
      const flapping = performance.now() - droppedAt < RETRY_MS;
      droppedAt = performance.now();
      update({ call: "reconnecting" });
      if (!flapping) continue;
    } catch (error) {
      if (hungUp.aborted) return;
      if (!(error instanceof JoinError)) {
        hangUp();
        throw error;
      }
      if (error.fault === ROOM_GONE) return leaveDeletedRoom();
      if (!error.passing) hangUp();
      if (error.passing && performance.now() - droppedAt <= QUIET_RETRIES_MS) retryMs = QUIET_RETRY_MS;
      else update({ callFault: error.fault });
    }
    pause = new AbortController();
    await sleep(retryMs, pause.signal);
  }
}

/**
 * Connects, and resolves when that connection is over.
 * @param {boolean} rejoin
 * @param {AbortSignal} hungUp
 * @returns {Promise<"dropped" | "deleted">}
 */
async function stayConnected(rejoin, hungUp) {
  const over = new AbortController();
  const end = () => over.abort();
  hungUp.addEventListener("abort", end, { signal: over.signal });
  try {
    const { room, sdk } = await connect(roomAsTyped(), rejoin, over.signal, (room, sdk) => {
      followAgent(room, sdk, over.signal);
      followWords(room, over.signal);
    });
    if (over.signal.aborted) return "dropped";
    let deleted = false;
    let resumeTimer = 0;
    room.on(sdk.RoomEvent.Disconnected, (reason) => {
      deleted = reason === sdk.DisconnectReason.ROOM_DELETED;
      end();
    });
    room.on(sdk.RoomEvent.ConnectionStateChanged, (connection) => {
      clearTimeout(resumeTimer);
      if (over.signal.aborted) return;
      const connected = connection === sdk.ConnectionState.Connected;
      if (!connected) resumeTimer = setTimeout(end, RESUME_MS);
      update({ call: connected ? "joined" : "reconnecting" });
    });
    joined = room;
    over.signal.addEventListener("abort", () => {
      joined = null;
    });
    publishTracks(room, sdk, over);
    followQuality(room, sdk, over.signal);
    update({ call: "joined", callFault: null });
    await aborted(over.signal);
    return deleted ? "deleted" : "dropped";
  } finally {
    end();
  }
}

export function superviseCall() {
  onReturn(retryNow);
  // Firefox may have been waiting for it.
  watch(() => [state.microphone], retryNow);
  // A call belongs to one room, and to a device that may be there.
  watch(() => [state.room, state.screen], hangUp);
}
