// How long the last answer took, where the time went, and how good the connection is.

import { capitalised, state, watch } from "../state.js";
import { byId, fill, h } from "./dom.js";

/** @type {Record<string, string>} */
const STAGES = { words: "Words", turn: "Turn", first_token: "Model", first_clause: "Clause", first_audio: "Sound" };

/** @param {string} name @param {string | false} value */
const figure = (name, value) => h("div", {}, h("dt", {}, name), h("dd", {}, value || "–"));

export function mountLatency() {
  const display = byId("latency");
  watch(
    () => [state.showLatency, state.waitMs, state.stagesMs, state.quality, state.lostShare?.toFixed(3)],
    () => {
      display.hidden = !state.showLatency;
      const stages = Object.entries(state.stagesMs).sort(([, a], [, b]) => a - b);
      fill(
        display,
        figure("Wait here", state.waitMs !== null && `${state.waitMs} ms`),
        figure("Connection", state.quality !== null && state.quality !== "unknown" && capitalised(state.quality)),
        figure("Audio lost", state.lostShare !== null && `${(state.lostShare * 100).toFixed(1)} %`),
        ...stages.map(([stage, ms]) => {
          const element = figure(STAGES[stage] ?? stage, `${ms} ms`);
          element.className = "stage-time";
          return element;
        }),
      );
    },
  );
}
