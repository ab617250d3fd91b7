// The page's one AudioContext. It runs only while something needs it, since a running one keeps the sound card awake.

/** @type {AudioContext | null} */
let context = null;
let users = 0;

/** Call it inside a tap where possible: only then may the context start. @param {AbortSignal} until */
export function useAudioContext(until) {
  context ??= new AudioContext();
  const used = context;
  wakeAudioContext();
  users += 1;
  until.addEventListener("abort", () => {
    users -= 1;
    if (users > 0) return;
    context = null;
    used.close();
  });
  return used;
}

export function wakeAudioContext() {
  if (context && context.state !== "running") context.resume().catch(() => {});
}

/**
 * A function that gives the track's loudness now: 0 at -60 dB and under, 1 at -12 dB and over.
 * @param {MediaStreamTrack} track
 * @param {AbortSignal} until
 */
export function levelReader(track, until) {
  const audio = useAudioContext(until);
  const source = audio.createMediaStreamSource(new MediaStream([track]));
  const analyser = audio.createAnalyser();
  const samples = new Float32Array(analyser.fftSize);
  source.connect(analyser);
  until.addEventListener("abort", () => source.disconnect());
  return () => {
    if (audio.state !== "running") return 0;
    analyser.getFloatTimeDomainData(samples);
    const decibels = 10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
    return Math.min(1, Math.max(0, (decibels + 60) / 48));
  };
}
