/**
 * Calls back when the page is shown again or the network returns: the moments to look for what died meanwhile.
 * @param {() => unknown} callback
 */
export function onReturn(callback) {
  document.addEventListener("visibilitychange", () => document.hidden || callback());
  addEventListener("pageshow", (event) => event.persisted && callback());
  addEventListener("online", () => callback());
}
