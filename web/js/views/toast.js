// A short message that goes away by itself.

import { state, update, watch } from "../state.js";
import { byId, keepInReach } from "./dom.js";

const SHORTEST_MS = 2500;
const READING_MS_PER_CHARACTER = 60;

export function mountToast() {
  const toast = byId("toast");
  let timer = 0;
  const show = () => {
    clearTimeout(timer);
    const text = state.toast?.text ?? "";
    toast.textContent = text;
    if (text) timer = setTimeout(() => update({ toast: null }), SHORTEST_MS + text.length * READING_MS_PER_CHARACTER);
  };
  watch(() => [state.toast], show);
  keepInReach(toast);
}
