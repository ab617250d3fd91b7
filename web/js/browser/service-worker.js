// Installs the offline shell, and reloads a page that has outlived an upgrade of the box.

import { state, watch } from "../state.js";
import { cameTrue } from "../time.js";

/** @returns {Promise<ServiceWorkerRegistration>} rejects where the certificate was only clicked through */
export const registerShell = () => navigator.serviceWorker.register("/sw.js");

/** @param {() => boolean} isGoodMoment whether a reload would lose nothing */
export async function keepCodeFresh(isGoodMoment) {
  if (!navigator.serviceWorker) return;
  let controlled = navigator.serviceWorker.controller !== null;
  navigator.serviceWorker.addEventListener("controllerchange", async () => {
    // The first worker brings the code that is already running.
    if (!controlled) controlled = true;
    else if (await cameTrue(isGoodMoment, Number.POSITIVE_INFINITY)) location.reload();
  });
  // An upgrade restarts the box, so its return is the time to look.
  watch(
    () => [state.reachable, state.status?.version],
    () =>
      state.reachable &&
      registerShell()
        .then((shell) => shell.update())
        .catch(() => {}),
  );
}
