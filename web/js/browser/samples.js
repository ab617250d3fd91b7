// Short sounds outside a call: a voice's preview and the chime of a timer or the speaker check.

import { state } from "../state.js";
import { aborted, sleep } from "../time.js";
import { useAudioContext } from "./audio-context.js";
import { toChosenSpeaker } from "./player.js";

/**
 * Plays what `make` builds, on the chosen speaker. Call it inside a tap.
 * @param {(context: AudioContext) => Promise<AudioBuffer> | AudioBuffer} make
 * @param {AbortSignal} stop
 */
async function playBuffer(make, stop) {
  const over = new AbortController();
  stop.addEventListener("abort", () => over.abort(), { signal: over.signal });
  const context = useAudioContext(over.signal);
  const output = context.createMediaStreamDestination();
  const element = new Audio();
  element.srcObject = output.stream;
  document.body.append(element);
  try {
    const [buffer] = await Promise.race([
      Promise.all([make(context), element.play(), toChosenSpeaker(element)]),
      aborted(over.signal).then(() => []),
    ]);
    if (!buffer) return;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(new GainNode(context, { gain: Math.min(1, state.volume) })).connect(output);
    source.start();
    await sleep(buffer.duration * 1000 + 200, over.signal);
  } finally {
    element.srcObject = null;
    element.remove();
    over.abort();
  }
}

/** @param {Promise<ArrayBuffer>} wav @param {AbortSignal} stop */
export const playWav = (wav, stop) => playBuffer(async (context) => context.decodeAudioData(await wav), stop);

/** Two rising bell notes. @param {AbortSignal} stop */
export const playChime = (stop) =>
  playBuffer((context) => {
    const buffer = context.createBuffer(1, context.sampleRate * 1.2, context.sampleRate);
    /** @param {number} hertz @param {number} seconds */
    const bell = (hertz, seconds) =>
      seconds < 0 ? 0 : 0.3 * Math.sin(2 * Math.PI * hertz * seconds) * 0.005 ** seconds;
    const samples = buffer.getChannelData(0);
    samples.set(samples.map((_, n) => bell(660, n / buffer.sampleRate) + bell(880, n / buffer.sampleRate - 0.25)));
    return buffer;
  }, stop);
