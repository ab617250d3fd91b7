// The page's own checks. Each tries the real thing, and a failure names its remedy.

import { levelReader, useAudioContext } from "./browser/audio-context.js";
import { captureMicrophone } from "./browser/microphone.js";
import { platform } from "./browser/platform.js";
import { registerShell } from "./browser/service-worker.js";
import { joinedRoom } from "./call/call.js";
import { connect, JoinError } from "./call/connect.js";
import { BOX_DOWN, captureFault, NO_MEDIA } from "./faults.js";
import { currentRoom, state } from "./state.js";
import { cameTrue } from "./time.js";

/** @import { Room } from "livekit-client" */
/** @typedef {{ok: boolean, detail: string, link?: {text: string, url: string}}} Finding */

const SPEECH_LEVEL = 0.3;
const LISTEN_MS = 6000;

/** @param {{title: string, remedy: string}} fault @returns {Finding} */
const failed = ({ title, remedy }) => ({ ok: false, detail: `${title}. ${remedy}` });

export const SPEAKER_SILENT = failed({
  title: "No sound",
  remedy: "Turn up the device’s volume, disconnect any Bluetooth speaker, and look at Volume and Speaker under Sound.",
});

/**
 * Runs a check with a signal that aborts when it is over, to release what it took.
 * @param {AbortSignal} until
 * @param {(over: AbortSignal) => Promise<Finding>} check
 */
async function briefly(until, check) {
  const over = new AbortController();
  until.addEventListener("abort", () => over.abort(), { signal: over.signal });
  try {
    return await check(over.signal);
  } finally {
    over.abort();
  }
}

/** Browsers refuse a service worker where a certificate warning was only clicked through. @returns {Promise<Finding>} */
export async function checkTrust() {
  const link = { text: "Install the certificate", url: "/trust.html" };
  if (!isSecureContext) return { ok: false, detail: "This page is not on HTTPS.", link };
  if (location.protocol === "http:") return { ok: true, detail: "This is the box itself, which needs no certificate." };
  if (!navigator.serviceWorker) return { ok: true, detail: "On HTTPS. A private window can’t tell more than that." };
  try {
    await (await registerShell()).update();
    return { ok: true, detail: "The box’s certificate is trusted." };
  } catch {
    if (!state.reachable) return failed(BOX_DOWN);
    return {
      ok: false,
      detail: "The box’s certificate is not trusted, so calls may fail and the app can’t be installed.",
      link,
    };
  }
}

/** @param {AbortSignal} until */
export const checkMicrophone = (until) =>
  briefly(until, async (over) => {
    useAudioContext(over);
    // A second capture would silence the call's on a phone.
    const track = state.microphone?.clone() ?? (await captureMicrophone());
    if (typeof track === "string") return failed(captureFault("Microphone", track, platform));
    try {
      const level = over.aborted ? () => 0 : levelReader(track, over);
      let heard = false;
      await cameTrue(() => (heard ||= level() > SPEECH_LEVEL), LISTEN_MS, over);
      if (heard) return { ok: true, detail: `${track.label || "The microphone"} picks up sound.` };
      const remedy = "Speak closer, check that it is not muted by a switch, or choose another under Sound.";
      return failed({ title: "It is open but heard nothing", remedy });
    } finally {
      track.stop();
    }
  });

/** The transport that this room's sound has really crossed, if any. @param {Room} room */
async function routeOf(room) {
  const everyone = [room.localParticipant, ...room.remoteParticipants.values()];
  for (const { track } of everyone.flatMap((participant) => participant.getTrackPublications())) {
    const report = await /** @type {import("livekit-client").LocalTrack | undefined} */ (track)?.getRTCStatsReport();
    const pair = [...(report?.values() ?? [])].find(
      (stat) => stat.type === "candidate-pair" && stat.nominated && stat.bytesReceived > 0,
    );
    if (pair) return String(report?.get(pair.remoteCandidateId)?.protocol).toUpperCase();
  }
  return null;
}

/** @param {AbortSignal} until */
export const checkMediaPath = (until) =>
  briefly(until, async (over) => {
    let room = joinedRoom();
    try {
      if (!room) {
        const silence = useAudioContext(over).createMediaStreamDestination().stream.getTracks()[0];
        const visit = await connect(state.room, Boolean(currentRoom()), over);
        room = visit.room;
        if (silence) await room.localParticipant.publishTrack(silence, { source: visit.sdk.Track.Source.Microphone });
      }
    } catch (error) {
      return failed(error instanceof JoinError ? error.fault : NO_MEDIA);
    }
    const route = await routeOf(room);
    if (route === "TCP") return { ok: true, detail: "Over TCP only. Open the box’s UDP port for smoother sound." };
    return {
      ok: true,
      detail: route ? `Sound reaches the box over ${route}.` : "Connected to the box’s media server.",
    };
  });
