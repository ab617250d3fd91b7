// A short message that goes away by itself.

import { state, update, watch } from "../state.js";
import { byId } from "./dom.js";

const SHORTEST_MS = 2500;
const READING_MS_PER_CHARACTER = 60;

export function mountToast() {
  const toast = byId("toast");
  let timer = 0;
  const show = () => {
    clearTimeout(timer);
    // An open dialog covers everything outside it, and hides that from screen readers too.
    const home = document.querySelector("dialog[open]") ?? document.body;
    if (toast.parentElement !== home) home.append(toast);
    const text = state.toast?.text ?? "";
    toast.textContent = text;
    if (text) timer = setTimeout(() => update({ toast: null }), SHORTEST_MS + text.length * READING_MS_PER_CHARACTER);
  };
  watch(() => [state.toast], show);
  byId("sheet").addEventListener("close", show);
}
