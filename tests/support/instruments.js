// Added to a page under test, before its own scripts. It watches the page's devices and player from outside.

(() => {
  const RATE = 16000;
  const instruments = { tracks: [], wakeLocks: [], scriptedMicrophone: false };
  window.instruments = instruments;

  addEventListener("securitypolicyviolation", (event) => console.error(`Blocked by policy: ${event.blockedURI}`));

  if (!navigator.mediaDevices) return;

  // Every capture and every clone of one: a device is released only when all of them have ended.
  const clone = MediaStreamTrack.prototype.clone;
  MediaStreamTrack.prototype.clone = function () {
    const copy = clone.call(this);
    instruments.tracks.push(copy);
    return copy;
  };
  instruments.liveTracks = (kind) => instruments.tracks.filter((t) => t.kind === kind && t.readyState === "live");

  // Chromium's file microphone cannot be told when to speak, so a test may put its own sound on the track.
  let mouth = null;
  const getUserMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (constraints) => {
    let stream = await getUserMedia(constraints);
    if (constraints.audio && instruments.scriptedMicrophone) {
      stream.getTracks()[0].stop();
      if (!mouth) {
        const context = new AudioContext({ latencyHint: 0.1 });
        mouth = new ConstantSourceNode(context, { offset: 0 }).connect(context.createGain());
      }
      stream = mouth.connect(mouth.context.createMediaStreamDestination()).stream;
    }
    instruments.capturedAt = performance.now();
    instruments.tracks.push(...stream.getTracks());
    return stream;
  };
  instruments.speak = async (base64) => {
    const pcm = new Int16Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
    const buffer = mouth.context.createBuffer(1, pcm.length, RATE);
    buffer.getChannelData(0).set(Float32Array.from(pcm, (sample) => sample / 32768));
    const source = new AudioBufferSourceNode(mouth.context, { buffer });
    source.connect(mouth);
    await mouth.context.resume();
    source.start();
    await new Promise((resolve) => source.addEventListener("ended", resolve));
  };

  // Records what the document's audio elements put out: nothing from one that is paused, muted or has no source.
  let heard = [];
  let ear = null;
  instruments.startListening = () => {
    heard = [];
    if (ear) return;
    ear = new AudioContext({ sampleRate: RATE, latencyHint: 0.1 });
    const recorder = ear.createScriptProcessor(8192, 1, 1);
    recorder.onaudioprocess = ({ inputBuffer }) => heard.push(inputBuffer.getChannelData(0).slice());
    recorder.connect(ear.destination);
    const taps = new Map();
    setInterval(() => {
      const playing = [...document.querySelectorAll("audio")].filter(
        (element) => element.srcObject?.getAudioTracks().length && !element.paused && !element.muted,
      );
      for (const { srcObject } of playing.filter(({ srcObject }) => !taps.has(srcObject))) {
        const source = ear.createMediaStreamSource(srcObject);
        taps.set(srcObject, { source, level: source.connect(ear.createGain()) });
        taps.get(srcObject).level.connect(recorder);
      }
      for (const [stream, { level }] of taps) {
        level.gain.value = playing.find(({ srcObject }) => srcObject === stream)?.volume ?? 0;
      }
    }, 20);
  };
  instruments.loudness = () => heard.map((block) => block.reduce((peak, x) => Math.max(peak, Math.abs(x)), 0));
  instruments.recording = () => heard.map((block) => btoa(String.fromCharCode(...new Uint8Array(block.buffer))));

  // A headless browser has no screen to keep on, and refuses.
  navigator.wakeLock.request = async () => {
    if (instruments.savesBattery) throw new DOMException("", "NotAllowedError");
    const lock = { released: false, release: async () => Object.assign(lock, { released: true }) };
    instruments.wakeLocks.push(lock);
    return lock;
  };

  instruments.phases = [];
  new MutationObserver(() => {
    const phase = document.getElementById("orb")?.dataset.phase;
    if (phase && phase !== instruments.phases.at(-1)) instruments.phases.push(phase);
  }).observe(document, { subtree: true, attributeFilter: ["data-phase"] });
})();
