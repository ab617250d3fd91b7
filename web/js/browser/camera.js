// The camera. It is never turned on again unasked.

import { captureFault } from "../faults.js";
import { state, toast, update } from "../state.js";
import { capture, devicesOf } from "./capture.js";
import { platform } from "./platform.js";

// The model gets one small frame a turn; more would only heat the phone and the box.
const SIZE = { width: { ideal: 960 }, height: { ideal: 720 }, frameRate: { ideal: 12 } };

let attempt = 0;

/** @param {MediaTrackConstraints} [which] */
export async function openCamera(which = { facingMode: "environment" }) {
  closeCamera();
  const mine = attempt;
  const track = await capture({ video: { ...SIZE, ...which } });
  if (typeof track === "string") {
    const { title, remedy } = captureFault("Camera", track, platform);
    toast(`${title}. ${remedy}`);
  } else if (mine !== attempt) {
    track.stop();
  } else {
    track.addEventListener("ended", () => state.camera === track && closeCamera());
    update({ camera: track });
  }
}

export function closeCamera() {
  attempt += 1;
  state.camera?.stop();
  update({ camera: null });
}

/** Front to back on a phone; to the next camera on a computer. */
export async function flipCamera() {
  const { facingMode, deviceId } = state.camera?.getSettings() ?? {};
  if (facingMode && (platform.system === "ios" || platform.system === "android"))
    return openCamera({ facingMode: facingMode === "user" ? "environment" : "user" });
  const cameras = await devicesOf("videoinput");
  const next = cameras[(cameras.findIndex((camera) => camera.deviceId === deviceId) + 1) % cameras.length];
  if (!next || cameras.length < 2) return toast("This device has only one camera.");
  if (state.camera) await openCamera({ deviceId: { exact: next.deviceId } });
}
