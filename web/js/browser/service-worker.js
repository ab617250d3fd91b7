// Installs the offline shell, and reloads a page that has outlived an upgrade of the box.

import { state, watch } from "../state.js";
import { cameTrue, sleep } from "../time.js";

// The box fills this in, here and in the worker.
const VERSION = "__VERSION__";
const RETRY_MS = 2000;
const TRIES = 5;

/** @returns {Promise<ServiceWorkerRegistration>} rejects where the certificate was only clicked through */
export const registerShell = () => navigator.serviceWorker.register("/sw.js");

/** Whether the copy is now the box's version. Fetching it fails if the box is still starting, or stops again. */
async function tryToUpdate() {
  const shell = await registerShell();
  await shell.update();
  const coming = shell.installing;
  await cameTrue(() => coming?.state !== "installing", Number.POSITIVE_INFINITY);
  return coming?.state !== "redundant";
}

async function updateShell() {
  for (let tries = 0; tries < TRIES && state.reachable; tries++) {
    if (await tryToUpdate().catch(() => false)) return;
    await sleep(RETRY_MS);
  }
}

/** @param {() => boolean} isGoodMoment whether a reload would lose nothing @param {Promise<unknown>} loaded */
export async function keepCodeFresh(isGoodMoment, loaded) {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  // A page that was opened after the upgrade already runs the code that the new worker brings.
  workers.addEventListener("controllerchange", () => workers.controller?.postMessage("version"));
  workers.addEventListener("message", async ({ data: version }) => {
    if (version !== VERSION && (await cameTrue(isGoodMoment, Number.POSITIVE_INFINITY))) location.reload();
  });
  // The first copy waits for the SDK, which would otherwise be fetched twice.
  await loaded;
  // An upgrade restarts the box, so its return is the time to look.
  watch(() => [state.reachable, state.status?.version], updateShell);
}
