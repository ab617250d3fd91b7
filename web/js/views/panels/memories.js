// All that the assistant was asked to remember.

/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { poll } from "../../box/poll.js";
import { changeUndoably } from "../../box/undo.js";
import { shortTime } from "../../state.js";
import { dangerButton, group, note, row, textForm, titled } from "../controls.js";
import { fill } from "../dom.js";
import { Rows } from "../rows.js";

/** @typedef {{id: string, text: string, speaker: string, at: string}} Memory */

const MOST_CHARACTERS = 500;

/** @type {Panel} */
export const memoriesPanel = {
  title: "Memories",
  async mount(body, until) {
    /** @param {Memory} memory */
    const item = ({ id, text, speaker, at }) => {
      const path = `/api/memories/${encodeURIComponent(id)}`;
      const forget = () => changeUndoably("Forgot one memory", "DELETE", path).finally(reload);
      const about = [speaker, shortTime(at)].filter(Boolean).join(" · ");
      return { element: row(titled(text, about), dangerButton("Forget", "Really forget?", forget)) };
    };
    const [rows, advice] = [new Rows(group(), item, "Forgotten"), note()];
    /** @type {Memory[]} */
    let newestFirst = [];
    /** @param {{memories: Memory[]}} answer */
    const draw = ({ memories }) => {
      newestFirst = memories.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
      rows.show(newestFirst);
      advice.textContent = memories.length
        ? "Everyone in the household shares these. The model is told only the few that bear on a request."
        : "Nothing yet. Say “remember that the spare key is in the shed”.";
    };
    const reload = await poll("/api/memories", draw, until);
    /** @param {string} text */
    const remember = async (text) => {
      await api("POST", "/api/memories", { text }).then(reload);
      rows.tidy(newestFirst);
    };
    fill(body, textForm("Something to remember", "Add", MOST_CHARACTERS, remember), rows.element, advice);
  },
};
