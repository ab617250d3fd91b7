// getUserMedia, with its many errors sorted into those that have a remedy.

/** @import { CaptureProblem } from "../types.js" */

/**
 * @param {MediaStreamConstraints} constraints for one track
 * @returns {Promise<MediaStreamTrack | CaptureProblem>}
 */
export async function capture(constraints) {
  if (!navigator.mediaDevices) return "insecure";
  try {
    return (await navigator.mediaDevices.getUserMedia(constraints)).getTracks()[0] ?? "missing";
  } catch (error) {
    const name = /** @type {Error} */ (error).name;
    if (name === "NotAllowedError" || name === "SecurityError") return "denied";
    return name === "NotFoundError" || name === "OverconstrainedError" ? "missing" : "busy";
  }
}

/** The devices that can be chosen. Browsers name them only once one was allowed. @param {MediaDeviceKind} kind */
export async function devicesOf(kind) {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter((device) => device.kind === kind && device.deviceId && device.deviceId !== "default");
}
