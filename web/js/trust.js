// The trust guide: goes on to HTTPS as soon as this device trusts the box, and shows how until then.

import { platform } from "./browser/platform.js";
import { sleep } from "./time.js";
import { byId } from "./views/dom.js";

const RETRY_MS = 1000;
const PROBE_MS = 3000;

/** An untrusted certificate fails a request; any answer at all means trust. @param {string} origin */
async function isTrusted(origin) {
  const deadline = new AbortController();
  setTimeout(() => deadline.abort(), PROBE_MS);
  const asked = fetch(`${origin}/healthz`, { mode: "no-cors", cache: "no-store", signal: deadline.signal });
  return (await asked.catch(() => null)) !== null;
}

/** @param {string} onward @param {string | null} fingerprint */
function showGuide(onward, fingerprint) {
  const choice = byId("system", HTMLSelectElement);
  const onPhone = platform.system === "ios" || platform.system === "android";
  choice.value = platform.browser === "firefox" && !onPhone ? "firefox" : platform.system;
  const showSteps = () => {
    for (const steps of document.querySelectorAll("ol")) steps.hidden = steps.dataset.system !== choice.value;
  };
  choice.onchange = showSteps;
  showSteps();
  byId("title").textContent = "Trust your box";
  byId("fingerprint").textContent = fingerprint;
  byId("onward", HTMLAnchorElement).href = onward;
  byId("guide").hidden = false;
}

/** @returns {Promise<{https_origin: string, ca_fingerprint: string | null}>} */
async function describeBox() {
  for (;;) {
    const answer = await fetch("/trust.json").catch(() => null);
    if (answer?.ok) return answer.json();
    await sleep(RETRY_MS);
  }
}

const { https_origin: origin, ca_fingerprint: fingerprint } = await describeBox();
const onward = () => `${origin}/${location.search}${location.hash}`;

if (location.origin === origin) {
  // Here a warning that was clicked through would pass for trust, so nothing is probed.
  showGuide(onward(), fingerprint);
  byId("waiting").textContent = "Then close the browser and open roomtone again.";
} else {
  // With the household's own certificate there is nothing of ours to install.
  while (fingerprint && !(await isTrusted(origin))) {
    if (byId("guide").hidden) showGuide(onward(), fingerprint);
    await sleep(RETRY_MS);
  }
  location.replace(onward());
}
