// Follows the chosen theme, or the system's. The first paint is themed by early.js.

import { state, watch } from "../state.js";

export function followTheme() {
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const apply = () => {
    root.dataset.theme = state.theme === "auto" ? (systemDark.matches ? "dark" : "light") : state.theme;
    const paper = getComputedStyle(root).getPropertyValue("--paper");
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", paper.trim());
  };
  systemDark.addEventListener("change", apply);
  watch(() => [state.theme], apply);
}
