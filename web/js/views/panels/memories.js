// All that the assistant was asked to remember.

/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { poll } from "../../box/poll.js";
import { shortTime } from "../bubble.js";
import { dangerButton, group, note, row, textForm, titled } from "../controls.js";
import { fill } from "../dom.js";

/** @typedef {{id: string, text: string, speaker: string, at: string}} Memory */

const MOST_CHARACTERS = 500;

/** @type {Panel} */
export const memoriesPanel = {
  title: "Memories",
  async mount(body, until) {
    const [list, advice] = [group(), note()];
    /** @param {Memory} memory */
    const item = ({ id, text, speaker, at }) =>
      row(
        titled(text, [speaker, shortTime(at)].filter(Boolean).join(" · ")),
        dangerButton("Forget", "Really forget?", () =>
          api("DELETE", `/api/memories/${encodeURIComponent(id)}`).finally(reload),
        ),
      );
    /** @param {{memories: Memory[]}} answer */
    const draw = ({ memories }) => {
      fill(list, ...memories.sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).map(item));
      advice.textContent = memories.length
        ? "Everyone in the household shares these. The model is told only the few that bear on a request."
        : "Nothing yet. Say “remember that the spare key is in the shed”.";
    };
    const reload = await poll("/api/memories", draw, until);
    const remember = (/** @type {string} */ text) => api("POST", "/api/memories", { text }).then(reload);
    fill(body, textForm("Something to remember", "Add", MOST_CHARACTERS, remember), list, advice);
  },
};
