// Sends the microphone and the camera to the room, as the state says.

import { closeCamera } from "../browser/camera.js";
/** @import { LocalAudioTrack, LocalVideoTrack, Room } from "livekit-client" */
/** @import { Sdk } from "./sdk.js" */
import { isMicrophoneOpen } from "../phase.js";
import { state, toast, update, watch } from "../state.js";

/** @type {Promise<unknown>} */
let publishing = Promise.resolve();

/** Resolves when the room has the tracks that the state calls for now. */
export const tracksPublished = () => publishing;

/**
 * Runs `step` after each change, one run at a time.
 * @param {() => unknown[]} select
 * @param {() => Promise<void>} step
 * @param {() => void} onFailure
 * @param {AbortSignal} until
 */
function reconcile(select, step, onFailure, until) {
  let queue = Promise.resolve();
  const enqueue = () => {
    queue = queue.then(() => (until.aborted ? undefined : step())).catch(() => void (until.aborted || onFailure()));
    publishing = Promise.all([publishing, queue]);
  };
  watch(select, enqueue, until);
}

/**
 * The room is given clones: the SDK stops its tracks when a connection ends, and the call goes on.
 * @param {Room} room
 * @param {Sdk} sdk
 * @param {AbortController} connection aborted here if the microphone cannot be sent, for a fresh start
 */
export function publishTracks(room, sdk, connection) {
  const until = connection.signal;
  const me = room.localParticipant;
  publishing = Promise.resolve();
  /** @type {LocalAudioTrack | null} */
  let audio = null;
  /** @type {MediaStreamTrack | null} */
  let audioSource = null;
  /** @type {LocalVideoTrack | null} */
  let video = null;

  // Between presses, push to talk sends silence rather than a mute, whose round trip would clip the first word.
  const gate = () => {
    if (audio) audio.mediaStreamTrack.enabled = isMicrophoneOpen(state);
  };

  const sendMicrophone = async () => {
    if (audioSource !== state.microphone) {
      update({ microphoneSent: false });
      if (audio) await me.unpublishTrack(audio, true);
      audioSource = until.aborted ? null : state.microphone;
      audio = audioSource && new sdk.LocalAudioTrack(audioSource.clone());
      if (audio && !isMicrophoneOpen(state)) await audio.mute();
      // Without DTX the box hears an unbroken stream, and so the true end of speech.
      if (audio) await me.publishTrack(audio, { source: sdk.Track.Source.Microphone, dtx: false });
    }
    await (state.muted && !state.holding ? audio?.mute() : audio?.unmute());
    gate();
    if (!until.aborted) update({ microphoneSent: audio !== null });
  };

  const sendCamera = async () => {
    if (video) await me.unpublishTrack(video, true);
    video = state.camera && !until.aborted ? new sdk.LocalVideoTrack(state.camera.clone()) : null;
    if (!video) return;
    const sharp = /** @type {const} */ ({ simulcast: false, degradationPreference: "maintain-resolution" });
    await me.publishTrack(video, { source: sdk.Track.Source.Camera, ...sharp });
  };
  const giveUpCamera = () => {
    video?.stop();
    video = null;
    closeCamera();
    toast("The camera’s picture could not be sent. Turn it on again.");
  };

  // These act at once, however long the queue takes: off must mean off.
  watch(() => [isMicrophoneOpen(state)], gate, until);
  watch(
    () => [state.camera],
    () => video?.stop(),
    until,
  );
  watch(
    () => [state.microphone],
    () => audio?.stop(),
    until,
  );
  reconcile(
    () => [state.microphone, state.muted, state.holding],
    sendMicrophone,
    () => connection.abort(),
    until,
  );
  reconcile(() => [state.camera], sendCamera, giveUpCamera, until);

  until.addEventListener("abort", () => {
    audio?.stop();
    video?.stop();
    update({ microphoneSent: false });
  });
}
