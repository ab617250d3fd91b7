// Whether the browser will give a call an address of this device.
//
// Until it has the microphone, Firefox gives only the address of its route to the page's server. A page that came
// through the service worker has no server, so it tries the route to the internet, and without one it gives nothing.

import { state } from "../state.js";
import { cameTrue } from "../time.js";
import { platform } from "./platform.js";

// An address comes at once. This is for a microphone that needs no asking, which then shows no fault.
const PATIENCE_MS = 1500;

export async function hasOwnAddress() {
  if (platform.browser !== "firefox" || state.microphone || !window.RTCPeerConnection) return true;
  const trial = new RTCPeerConnection();
  let offered = false;
  trial.onicecandidate = ({ candidate }) => {
    offered ||= Boolean(candidate?.candidate);
  };
  try {
    trial.createDataChannel("trial");
    await trial.setLocalDescription();
    return await cameTrue(() => offered || state.microphone, PATIENCE_MS);
  } catch {
    return true; // The call itself will tell what is wrong.
  } finally {
    trial.close();
  }
}
