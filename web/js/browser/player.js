// Plays the assistant's voice and the room's music, at the chosen volume and on the chosen speaker.

import { state, update, watch } from "../state.js";
import { useAudioContext, wakeAudioContext } from "./audio-context.js";
import { onReturn } from "./lifecycle.js";
import { platform } from "./platform.js";

export const CAN_CHOOSE_SPEAKER = "setSinkId" in HTMLMediaElement.prototype;
// How long a context gets to start before a tap is asked for.
const RESUME_GRACE_MS = 500;

/** @type {(() => Promise<void>) | null} */
let play = null;

/** Starts whatever is paused. Browsers always allow it inside a tap. */
export const resumePlayback = () => play?.();

/** Sends an element to the chosen speaker, or to the system's when that one is gone. @param {HTMLMediaElement} element */
export async function toChosenSpeaker(element) {
  if (!CAN_CHOOSE_SPEAKER) return;
  await element.setSinkId(state.speakerId).catch(() => element.setSinkId("").catch(() => {}));
}

/** Gain, with a limiter so that a boost does not clip. @param {AudioContext} context */
function amplifier(context) {
  const gain = context.createGain();
  const limiter = new DynamicsCompressorNode(context, { threshold: -3, knee: 0, ratio: 20, attack: 0.002 });
  const output = context.createMediaStreamDestination();
  gain.connect(limiter).connect(output);
  return { gain, stream: output.stream };
}

/** @param {AbortSignal} until the call ends */
export function startPlayer(until) {
  const context = useAudioContext(until);
  const { gain, stream } = amplifier(context);
  // The plain element is preferred: it adds no delay, and every echo canceller knows what it plays.
  const plain = new Audio();
  // This one starts on silence inside the tap, which is what lets iOS play a track that comes later.
  const amplified = new Audio();
  amplified.srcObject = stream;
  const music = new Audio();
  const elements = [plain, amplified, music];
  document.body.append(...elements);

  // iOS ignores an element's volume, and no element goes above 1.
  const needsAmplifier = () => state.volume > 1 || (platform.system === "ios" && state.volume !== 1);
  const noticeBlock = () => {
    const blocked = needsAmplifier() ? amplified.paused || context.state !== "running" : plain.paused;
    if (!until.aborted) update({ playbackBlocked: state.agentVoice !== null && blocked });
  };
  const playAll = async () => {
    if (until.aborted) return;
    wakeAudioContext();
    setTimeout(noticeBlock, RESUME_GRACE_MS);
    await Promise.allSettled(elements.filter((element) => element.srcObject).map((element) => element.play()));
    if (state.playbackBlocked) noticeBlock();
  };
  play = playAll;

  /** @param {HTMLAudioElement} element @param {() => MediaStreamTrack | null} trackOf */
  const follow = (element, trackOf) => {
    /** @type {MediaStreamAudioSourceNode | null} */
    let source = null;
    const attach = () => {
      const track = trackOf();
      const sound = track && new MediaStream([track]);
      element.srcObject = sound;
      source?.disconnect();
      source = sound && context.createMediaStreamSource(sound);
      source?.connect(gain);
      playAll();
    };
    watch(() => [trackOf()], attach, until);
  };
  const setVolume = () => {
    // Muted rather than detached: Chrome feeds Web Audio only from a remote track that some element plays.
    for (const element of [plain, music]) {
      element.muted = needsAmplifier();
      element.volume = Math.min(1, Math.max(0, state.volume));
    }
    gain.gain.value = needsAmplifier() ? state.volume : 0;
    playAll();
  };
  const route = () => Promise.all(elements.map(toChosenSpeaker));

  follow(plain, () => state.agentVoice);
  follow(music, () => state.music);
  watch(() => [state.volume], setVolume, until);
  watch(() => [state.speakerId], route, until);
  navigator.mediaDevices?.addEventListener("devicechange", route, { signal: until });
  for (const element of elements) element.addEventListener("pause", playAll, { signal: until });
  context.addEventListener("statechange", playAll, { signal: until });
  // A call resumed after a reload had no tap; any tap will do.
  addEventListener("click", playAll, { signal: until });

  until.addEventListener("abort", () => {
    play = null;
    for (const element of elements) {
      element.srcObject = null;
      element.remove();
    }
    update({ playbackBlocked: false });
  });
}

onReturn(resumePlayback);
