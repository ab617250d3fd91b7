// Exporting and clearing the room's conversation.

/** @import { Panel } from "../sheet.js" */
import { clearHistory, wholeHistory } from "../../box/journal.js";
import { saveFile } from "../../browser/share.js";
import { assistantName, roomTitle, state, toast } from "../../state.js";
import { asPlainText } from "../../transcript.js";
import { button, dangerButton, note } from "../controls.js";
import { fill } from "../dom.js";
import { closeSheet } from "../sheet.js";

async function exportHistory() {
  const entries = await wholeHistory();
  if (entries.length === 0) return toast("Nothing has been said in this room yet.");
  saveFile(`roomtone-${state.room}.txt`, asPlainText(entries, assistantName()));
}

/** @type {Panel} */
export const historyPanel = {
  title: "History",
  mount(body) {
    fill(
      body,
      note(`What was said in ${roomTitle(state.room)} is kept on the box as text, and is the same on every device.`),
      button("Export as a text file", exportHistory),
      dangerButton("Clear the history", "Clear it for everyone?", () => clearHistory().then(closeSheet)),
    );
  },
};
