// Which system and browser this is.

/**
 * @typedef {object} Platform
 * @property {"ios" | "android" | "mac" | "windows" | "linux"} system
 * @property {"safari" | "firefox" | "chrome"} browser
 * @property {boolean} installed whether the page runs as an app
 */

/** @returns {Platform["system"]} */
function system() {
  const agent = navigator.userAgent;
  // An iPad calls itself a Mac, but no Mac has a touch screen.
  if (/iPhone|iPad|iPod/.test(agent) || (/Macintosh/.test(agent) && navigator.maxTouchPoints > 1)) return "ios";
  if (/Android/.test(agent)) return "android";
  if (/Macintosh/.test(agent)) return "mac";
  return /Windows/.test(agent) ? "windows" : "linux";
}

/** @returns {Platform["browser"]} */
function browser() {
  if (/Firefox|FxiOS/.test(navigator.userAgent)) return "firefox";
  return /Chrom|CriOS|Edg/.test(navigator.userAgent) ? "chrome" : "safari";
}

/** @type {Platform} */
export const platform = {
  system: system(),
  browser: browser(),
  installed: matchMedia("(display-mode: standalone)").matches,
};

/** A first guess at what tells this device from its person's others. */
export function deviceLabel() {
  const agent = navigator.userAgent;
  if (platform.system === "ios") return /iPhone/.test(agent) ? "iPhone" : "iPad";
  if (platform.system === "android") return /Mobile/.test(agent) ? "Android phone" : "Android tablet";
  return { mac: "Mac", windows: "Windows computer", linux: "Computer" }[platform.system];
}
