// The browser's Back, which would otherwise leave the page from under a sheet, and end the call.

import { state } from "../state.js";

/**
 * Gives Back an entry to use up. It is left there afterwards: taking it away takes time, and races the next sheet.
 */
export function catchBack() {
  if (!history.state?.caught) history.pushState({ caught: true }, "");
}

/** @param {() => boolean} close whether there was anything to close */
export function onBack(close) {
  addEventListener("popstate", () => {
    // A pairing link that is opened in this tab comes here too.
    if (history.state?.caught || location.hash) return;
    if (!close() && state.call === "idle") history.back();
  });
}
