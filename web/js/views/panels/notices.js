// Whether this device is sent what its person was not there to hear.

/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { platform } from "../../browser/platform.js";
import { registerShell } from "../../browser/service-worker.js";
import { state } from "../../state.js";
import { group, note, toggle } from "../controls.js";
import { fill } from "../dom.js";

/** @param {string} key the box's @param {boolean} on */
async function turn(key, on) {
  // First, while it still counts as the tap's doing.
  if (on && (await Notification.requestPermission()) !== "granted")
    throw new Error("Allow notifications for this page in the browser’s settings.");
  await registerShell();
  const { pushManager } = await navigator.serviceWorker.ready;
  await api("DELETE", "/api/push");
  await (await pushManager.getSubscription())?.unsubscribe();
  if (!on) return;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  await api("PUT", "/api/push", subscription.toJSON());
}

/** @type {Panel} */
export const noticesPanel = {
  title: "Notices",
  async mount(body) {
    const { public_key: key, is_on: isOn } = await api("GET", "/api/push");
    const howTo =
      platform.system === "ios"
        ? "Add this page to the Home Screen, and open it from there."
        : "This browser cannot get notices, or does not trust the box’s certificate yet.";
    fill(
      body,
      note(
        `A reminder that nobody is there to hear, and messages for ${state.me?.device?.name}, come here with the page closed.`,
      ),
      "PushManager" in window
        ? group(toggle("Send notices to this device", "", isOn, (on) => turn(key, on)))
        : note(howTo),
      note("They pass, encrypted, through the service of this browser’s maker, such as Google or Apple."),
    );
  },
};
