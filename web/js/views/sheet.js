// The one dialog that every panel opens in: a sheet from below on a phone, a card elsewhere.

import { messageOf } from "../box/api.js";
import { catchBack, onBack } from "../browser/back.js";
import { state, watch } from "../state.js";
import { button, note } from "./controls.js";
import { byId, fill, h } from "./dom.js";

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {boolean} [compact] as high as its content. Others have a fixed height, so that no row moves when one comes
 * @property {(body: HTMLElement, until: AbortSignal) => unknown} mount `until` aborts when the panel is left
 */

const sheet = byId("sheet", HTMLDialogElement);
/** @type {Panel[]} */
let trail = [];
let showing = new AbortController();

async function show() {
  const panel = trail.at(-1);
  if (!panel) return;
  showing.abort();
  showing = new AbortController();
  // Each panel gets a body of its own, so that a late answer cannot draw over the next one.
  const body = h("div", { className: "panel" });
  byId("sheet-title").textContent = panel.title;
  byId("sheet-back").hidden = trail.length < 2;
  byId("sheet-body").replaceChildren(body);
  sheet.classList.toggle("compact", Boolean(panel.compact) && trail.length < 2);
  if (!sheet.open) sheet.showModal();
  byId("sheet-title").focus();
  try {
    await panel.mount(body, showing.signal);
  } catch (error) {
    fill(body, note(messageOf(error)), button("Try again", show));
  }
}

/** @param {Panel} panel */
export function openSheet(panel) {
  trail = sheet.open ? [...trail, panel] : [panel];
  catchBack();
  show();
}

export const closeSheet = () => sheet.close();
export const isSheetOpen = () => sheet.open;

export function mountSheet() {
  byId("sheet-close").onclick = closeSheet;
  byId("sheet-back").onclick = () => {
    trail.pop();
    show();
  };
  // Only the backdrop is the dialog itself. The press counts, so a drag that ends outside closes nothing.
  let pressedOutside = false;
  sheet.onpointerdown = ({ target }) => {
    pressedOutside = target === sheet;
  };
  sheet.onclick = ({ target }) => {
    if (pressedOutside && target === sheet) closeSheet();
  };
  sheet.addEventListener("close", () => sheet.open || showing.abort());
  onBack(() => {
    const wasOpen = sheet.open;
    closeSheet();
    return wasOpen;
  });
  // What a panel shows and offers depends on who this device is.
  const withdraw = () => {
    closeSheet();
    byId("sheet-body").replaceChildren();
  };
  watch(() => [state.screen, state.me?.role], withdraw);
}
